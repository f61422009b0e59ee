"""Reads the exercises, and finds the one that a learner means."""

import codecs
import difflib
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.reading import read_text
from pilab.course.document import Document, number_in, read_document, skim_document
from pilab.course.lessons import lesson_paths
from pilab.course.material import FOLDERS, files_under, materials_of, source_files

RESTORE = "`pilab init` in the workspace restores pilab's own files (in a clone: `git restore`)."


@dataclass(frozen=True)
class Exercise:
    """The folder exercises/NN_topic."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def number(self) -> int:
        return int(self.name.partition("_")[0])

    @property
    def topic(self) -> str:
        return self.name.partition("_")[2]

    @property
    def page(self) -> Path:
        return self.folder / "README.md"

    @cached_property
    def task(self) -> Document:
        return Document(self.page, read_text(self._page_to_read()))

    @cached_property
    def _marks(self) -> Document:
        return skim_document(self._page_to_read())

    def _page_to_read(self) -> Path:
        """pilab's own page stands in for a deleted one, so that the exercise keeps its place."""
        if self.page.is_file():
            return self.page
        top = self.folder.parents[1]
        shipped = (root / self.page.relative_to(top) for root in materials_of(top))
        return next(filter(Path.is_file, shipped), None) or self.require(self.page)

    @property
    def title(self) -> str:
        return self.task.title

    @property
    def minutes(self) -> int:
        return self.task.minutes

    @property
    def lesson(self) -> str:
        """The name of its lesson, such as NN_topic."""
        example = "**Lesson:** [Title](../../lessons/01_topic.md)"
        return self._marks.stated(r"\*\*Lesson:\*\* .*?lessons/([0-9]{2}_[\w-]+)\.md", example)

    @property
    def lesson_number(self) -> int:
        return int(self.lesson.partition("_")[0])

    @property
    def is_stretch(self) -> bool:
        return re.search(r"\*\*Stretch\*\*", self._marks.text, re.IGNORECASE) is not None

    @property
    def checks(self) -> Path:
        return self.folder / f"test_{self.topic}.py"

    @property
    def solutions(self) -> Path:
        """Its folder of answers: the workspace's own, or else its course's, or else pilab's."""
        top = self.folder.parents[1]
        places = [root / "solutions" / self.name for root in (top, *materials_of(top))]
        return next(filter(Path.is_dir, places), places[-1])

    @property
    def is_package(self) -> bool:
        """Whether the answer is a folder of modules, not one file."""
        return (self.solutions / self.topic).is_dir()

    @property
    def solution(self) -> Path:
        if self.is_package:
            return self.solutions / self.topic
        for path in self.solutions.glob(f"{self.topic}.*"):
            if path.suffix in (".py", ".sh"):
                return path
        raise PilabError(
            f"{self.name} has no solution.", f"Add solutions/{self.name}/{self.topic}.py."
        )

    @property
    def reference(self) -> Path:
        """What `learner.compare` takes to be right: reference.py if there is one."""
        if self.is_package:  # Its task is to give the same results as before.
            return self.starter
        own = self.solutions / "reference.py"
        return own if own.is_file() else self.solution

    @property
    def starter(self) -> Path:
        """The untouched starter. It is kept apart because learners edit the one in a clone."""
        if self.is_package:
            programs = self.solutions.parents[1] / "code"
            return programs / f"lesson{self.lesson_number:02}" / self.topic
        return self.solutions / "starter.txt"

    @property
    def answer(self) -> Path:
        """The file, or the package, that the learner edits."""
        return self.folder / self.solution.name

    def files_of(self, version: Path) -> dict[Path, Path]:
        """For each file of the answer, the file that stands in its place in this version.

        A package's solution holds only the modules that differ from the starter's, and its other
        stored answers only those that differ from the solution's.
        """
        if not self.is_package:
            return {self.answer: version}
        stored = version.is_relative_to(self.solutions)
        return {
            self.answer / file.relative_to(layer): file
            for layer in ([self.starter, self.solution, version] if stored else [version])
            for file in source_files(layer)
        }

    def is_untouched(self) -> bool:
        """Whether the answer is the starter, but for the blank space that an editor may change."""
        started = self.files_of(self.require(self.starter))
        return set(source_files(self.answer)) == set(started) and all(
            _lines(place) == _lines(source) for place, source in started.items()
        )

    def misnamed_answer(self) -> Path | None:
        """A file such as name.py.txt or `Name (1).py`, saved later than the answer."""
        name = rf"{re.escape(self.topic)}( ?\(\d+\))?(\.py|\.sh|\.txt)*"
        saved = self.answer.stat().st_mtime if self.answer.exists() else 0
        for path in sorted(self.folder.iterdir()):
            alike = path.is_file() and re.fullmatch(name, path.name, re.IGNORECASE)
            if alike and path.stat().st_mtime > saved:
                return path
        return None

    def missing(self) -> list[Path]:
        """Which of an exercise's files this one lacks."""
        needed = [self.page, self.folder / "hints.md", self.checks, self.starter]
        try:
            needed.append(self.answer)
        except PilabError:
            needed.append(self.solutions / f"{self.topic}.py")
        if not self.solutions.is_dir():
            needed[3:] = [self.folder.parents[1] / "solutions" / self.name]
        return [path for path in needed if not path.exists()]

    def usable(self) -> "Exercise":
        """Return the exercise, or raise an error if its page or its solution is missing."""
        _ = self._page_to_read(), self.solution
        return self

    def require(self, path: Path) -> Path:
        """Return the path of one of the exercise's files, or raise an error if it is missing."""
        if not path.exists():
            raise PilabError(f"{path} is missing.", RESTORE)
        return path

    def hints(self) -> list[str]:
        """The Markdown of each hint, gentlest first."""
        page = read_document(self.require(self.folder / "hints.md"))
        return page.section_texts()


def _lines(path: Path) -> list[bytes]:
    """These are bytes, so that an answer in a wrong encoding can still be kept and replaced."""
    content = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    return [line.rstrip() for line in content.splitlines() if line.strip()]


def exercise_folders(root: Path) -> list[Exercise]:
    """Every numbered folder, whole or not, by number. A learner's copy of one does not count."""
    folders = (each for each in root.glob("exercises/*/") if number_in(each.name) is not None)
    found = sorted(map(Exercise, folders), key=lambda each: (each.number, each.name))
    taken = {each.number for each in found if each.solutions.is_dir()}
    return [each for each in found if each.solutions.is_dir() or each.number not in taken]


def exercises_in(root: Path) -> list[Exercise]:
    """The exercises of a workspace, or of the material, in the order of teaching.

    That is by lesson, and within a lesson as its text links to them. One that has no page or no
    solution is left out: `Exercise.missing` names what it lacks.
    """
    lessons = {path.stem: skim_document(path).text for path in lesson_paths(root)}
    places = {}
    for exercise in exercise_folders(root):
        with suppress(PilabError):
            exercise.usable()
            places[exercise] = _place(exercise, lessons)
    return sorted(places, key=places.__getitem__)


def pristine_files(root: Path) -> dict[Path, Path]:
    """The material's files by their place in it, with starters for a clone's edited answers."""
    sources = {path: path for folder in FOLDERS for path in files_under(root / folder)}
    for exercise in exercises_in(root):
        sources |= exercise.files_of(exercise.starter)
    return {place.relative_to(root): source for place, source in sources.items()}


def _place(exercise: Exercise, lessons: dict[str, str]) -> tuple[int, str, bool, int]:
    """The key by which exercises are sorted."""
    try:
        lesson = exercise.lesson
    except PilabError:  # It goes last, and whatever shows its page says what is wrong with that.
        lesson = ""
    link = lessons.get(lesson, "").find(f"exercises/{exercise.name}/README")
    return [*lessons, lesson].index(lesson), lesson, link < 0, link


def find_exercise(root: Path, wanted: str) -> Exercise:
    """The exercise with this number, name or path, or the only one whose name holds it."""
    exercises = exercise_folders(root)
    if found := _matching(exercises, wanted):
        is_answered = found.solutions.is_dir() or (root / "solutions").is_dir()
        if found.page.exists() and not is_answered:
            raise UsageError(
                f"{found.name} is not part of this workspace's course, so pilab cannot check it.",
                "Your files in it are safe. `pilab list` shows this course's exercises. If it is "
                "from an earlier course, `pilab init --course` with that course brings it back.",
            )
        return found.usable()
    for material in materials_of(root):
        if found := _matching(exercise_folders(material), wanted):
            is_taught = (root / "lessons" / f"{found.lesson}.md").exists()
            fix = RESTORE if is_taught else "To add its lesson: pilab init --all-lessons"
            raise UsageError(f"This workspace has no folder exercises/{found.name}.", fix)
    close = difflib.get_close_matches(wanted.lower(), [each.name for each in exercises], n=1)
    guess = f"Did you mean {close[0]}? " if close else ""
    raise UsageError(
        f"There is no exercise '{wanted}'.", f"{guess}`pilab list --all` shows them all."
    )


def _matching(exercises: list[Exercise], wanted: str) -> Exercise | None:
    words = wanted.strip().lower().replace("-", "_").replace(" ", "_")
    stem = Path(words).stem.removeprefix("test_")
    tests = (
        lambda each: words.isdecimal() and words.lstrip("0") == str(each.number),
        lambda each: Path(wanted).exists() and Path(wanted).resolve().is_relative_to(each.folder),
        lambda each: each.name in Path(words).parts or stem == each.topic,
        lambda each: not words.isdecimal() and words and words in each.name,
    )
    for test in tests:
        matches = list(filter(test, exercises))
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = ", ".join(each.name for each in matches)
            raise UsageError(f"'{wanted}' could be any of {names}.", "Give its whole name.")
    return None
