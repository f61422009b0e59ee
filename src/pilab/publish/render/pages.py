"""Which pages the site has, what each says, and the order in which they are read."""

import ast
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pilab.base.reading import BadText, read_source, read_text
from pilab.course.document import Document, split_title
from pilab.course.exercises import Exercise
from pilab.course.lessons import INDEX
from pilab.course.material import files_under
from pilab.course.model import Course
from pilab.course.syllabus import syllabus_of

HOME = "index.html"
MANUAL_INDEX = "docs/index.md"
CHANGELOG = "CHANGELOG.md"
MAX_LISTING_BYTES = 200_000  # A larger file in code/ is data, which nobody reads as a page.


@dataclass(frozen=True)
class Page:
    source: Path  # its links start from this file's folder
    address: str  # within the site
    markdown: str
    listing: Path | None = None  # a program to show below the text
    searched: bool = True

    @property
    def document(self) -> Document:
        return Document(self.source, self.markdown)

    @cached_property
    def title(self) -> str:
        headings = self.document.headings
        return headings[0].title if headings else self.source.stem

    @cached_property
    def number_and_name(self) -> tuple[str, str]:
        return split_title(self.title)


@dataclass(frozen=True)
class Contents:
    chapters: dict[str, list[Page]]  # as the menu lists them
    unlisted: list[Page]
    addresses: dict[Path, str]  # where a link to a file or folder of the material leads

    @property
    def pages(self) -> list[Page]:
        return [page for chapter in self.chapters.values() for page in chapter] + self.unlisted


def contents_of(course: Course, withheld: Collection[Path] = ()) -> Contents:
    root, exercises = course.root, course.exercises
    home = root / INDEX
    lessons = [lesson.path for lesson in course.lessons.values()]
    reference = [path for path in sorted(root.glob("lessons/*.md")) if path not in (home, *lessons)]
    programs = list(filter(_can_be_listed, files_under(root / "code")))
    exercise_list, program_list = _exercise_list(course), _program_list(root, programs)
    chapters = {
        "Lessons": [Page(home, HOME, read_text(home)), *_plain(root, lessons)],
        "Exercises": [exercise_list, *map(_exercise_page, exercises)],
        "Reference": [*_plain(root, reference), program_list],
    }
    for title, pages in _manual(root, withheld):
        chapters.setdefault(title, []).extend(pages)
    checks = [exercise.checks for exercise in exercises if exercise.checks.is_file()]
    unlisted = [_program_page(root, path) for path in [*programs, *checks]]
    contents = Contents(chapters, unlisted, {})
    contents.addresses.update({page.source: page.address for page in contents.pages})
    contents.addresses.update({path.parent: program_list.address for path in programs})
    contents.addresses.update({root / "lessons": HOME, root / "exercises": exercise_list.address})
    for exercise in exercises:
        address = contents.addresses[exercise.page]
        contents.addresses[exercise.folder] = address
        contents.addresses[exercise.folder / "hints.md"] = f"{address}#hints"
        contents.addresses[exercise.answer] = f"{address}#the-starter"
    return contents


def _manual(root: Path, withheld: Collection[Path]) -> Iterator[tuple[str, list[Page]]]:
    """The manual's pages, under the headings of its index. Those that the index lacks come last."""
    paths = [*root.glob("docs/[!.]*.md"), root / CHANGELOG]
    paths = [path for path in paths if path not in withheld]
    left = {page.source: page for page in _plain(root, paths)}
    index = left.pop(root / MANUAL_INDEX, None)
    if index:
        yield "Reference", [index]
        for section in index.document.sections():
            listed = index.document.listed(section)
            yield section.heading.title, [left.pop(path) for path in listed if path in left]
    yield "Other pages" if index else "Manual", sorted(left.values(), key=_alphabetical)


def _can_be_listed(path: Path) -> bool:
    """Any other file, such as a picture or data in some other encoding, can still be linked to."""
    if path.stat().st_size > MAX_LISTING_BYTES:
        return False
    try:
        read_source(path)
    except BadText:
        return False
    return True


def _alphabetical(page: Page) -> str:
    return page.title.lower().removeprefix("the ")


def _plain(root: Path, paths: list[Path]) -> list[Page]:
    return [
        Page(path, str(path.relative_to(root).with_suffix(".html")), read_text(path))
        for path in paths
    ]


def _exercise_page(exercise: Exercise) -> Page:
    """The task, its hints folded, and the starter: never the answer that a workspace holds."""
    hints = [
        f"<details>\n<summary>Hint {number}</summary>\n\n{hint}\n\n</details>"
        for number, hint in enumerate(exercise.hints(), 1)
    ]
    language = "sh" if exercise.answer.suffix == ".sh" else "python"
    parts = [
        exercise.task.text,
        *("## Hints", "Open one at a time, and try again before the next.", *hints),
        "## The starter",
    ]
    for place, source in exercise.files_of(exercise.starter).items():
        parts += [
            f"This is `{place.relative_to(exercise.folder.parents[1])}` before you edit it.",
            f"`````{language}\n{read_source(source).rstrip()}\n`````",
        ]
    return Page(exercise.page, f"exercises/{exercise.name}.html", "\n\n".join(parts))


def _exercise_list(course: Course) -> Page:
    lines = ["# All exercises", "", "Check an answer in your workspace: `pilab check`."]
    syllabus = syllabus_of(course.root)
    for lesson in course.lessons.values():
        if exercises := course.exercises_of(lesson):
            lines += ["", f"## {lesson.title}", ""]
        for each in exercises:
            link = f"[{each.title}]({each.name}/README.md)"
            kind = "" if syllabus.stage_of(each) else " · an extra"
            stretch = " · **Stretch**" if each.is_stretch else ""
            lines.append(f"- {link} · {each.minutes} minutes{kind}{stretch}")
    return Page(course.root / "exercises" / "index.md", "exercises/index.html", "\n".join(lines))


def _program_list(root: Path, programs: list[Path]) -> Page:
    lines = ["# The programs", "", "| File | What it is |", "|---|---|"]
    for path in sorted(programs, key=lambda path: (len(path.parts), path)):
        lines.append(f"| `{path.relative_to(root)}` | {_summary(path)} |")
    return Page(root / "code" / "index.md", "code/index.html", "\n".join(lines), searched=False)


def _summary(program: Path) -> str:
    """The first sentence of its docstring or opening comment, as Markdown that is only text."""
    text = read_source(program)
    comment = re.search(r"\A(?:#!.*\n)?(?:#|//|/\*) (.+)", text)
    summary = comment[1] if comment else ""
    if program.suffix == ".py":
        with suppress(SyntaxError):
            summary = ast.get_docstring(ast.parse(text)) or summary
    sentence = re.split(r"(?<=[.?])\s|\n\n", summary)[0].replace("\n", " ")
    return re.sub(r"[^\w\s]", lambda mark: f"&#{ord(mark[0])};", sentence)


def _program_page(root: Path, path: Path) -> Page:
    """A search does not find it, since a program may hold the answer to an exercise."""
    name = path.relative_to(root)
    if path.suffix == ".md":
        return Page(path, f"{name}.html", read_text(path), searched=False)
    return Page(path, f"{name}.html", f"# `{name}`", listing=path, searched=False)
