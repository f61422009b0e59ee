"""A page of the material: a lesson, a task, its hints, the quiz or a page of the manual."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.reading import BadText, read_text, refuse_odd_spaces
from pilab.course.links import targets_in
from pilab.course.structure import Block, Heading, Part, structure_of

PREDICT = "Predict"

# An entry is the first cell of a table's row, or the link with which a list's item starts.
_ENTRY = re.compile(r"^ *(?:\| *\**\[[^|\n]*|(?:[-*+]|\d+[.)]) *\**\[.*?\]\(.*?\))", re.MULTILINE)
_CODE_OR_HEADING = re.compile(r"^ *(```+|~~~+)(?s:.*?)^ *\1|^ {0,3}##[ \t].*", re.MULTILINE)
_NUMBERED_TITLE = re.compile(r"\w+ (\d+): (.+)")


@dataclass(frozen=True)
class Section:
    """A heading, and all that follows it until the next heading of its level or above."""

    heading: Heading
    lines: range
    parts: tuple[Part, ...]  # These do not include the heading.
    body: str


@dataclass(frozen=True)
class Prompt:
    """A paragraph that asks the reader something, any options, and the fold that answers it."""

    parts: tuple[Part, ...]
    answer: Part | None


@dataclass(frozen=True)
class Document:
    """Its title and other facts are found without parsing it, so that commands start quickly."""

    path: Path
    text: str

    @property
    def title(self) -> str:
        """The first heading, without a number such as "Lesson 02:"."""
        heading = self.stated(r"^#[ \t]+(\S.*)$", "# Lesson 01: Title")
        return split_title(heading.rstrip())[1]

    @property
    def minutes(self) -> int:
        return int(self.stated(r"\*\*Time:\*\*[ \t]+(\d{1,4}) +minutes?", "**Time:** 10 minutes"))

    def fact(self, label: str) -> str:
        """The text of a paragraph such as `**Needs:** ...`, on one line. It may be empty."""
        pattern = rf"^\*\*{label}:\*\*[ \t]+(.+(?:\n.*\S.*)*)"
        found = re.search(pattern, self.text, re.MULTILINE | re.IGNORECASE)
        return " ".join(found[1].split()) if found else ""

    def stated(self, pattern: str, example: str) -> str:
        """What the pattern's group finds, in a line that the page must have."""
        if found := re.search(pattern, self.text, re.MULTILINE | re.IGNORECASE):
            return found[1]
        for number, line in enumerate(self.text.split("\n"), 1):
            if example.split()[0] in line:
                refuse_odd_spaces(line, self.path, number)
        raise PilabError(
            f"{self.path} lacks a line such as `{example}`.",
            "Add one. If the page is pilab's own, you can instead move it away, and run "
            "`pilab init` in the workspace to get the original back.",
        )

    @property
    def parts(self) -> tuple[Part, ...]:
        return structure_of(self.text).parts

    @property
    def headings(self) -> tuple[Heading, ...]:
        return structure_of(self.text).headings

    def blocks(self) -> list[Block]:
        return list(structure_of(self.text).blocks)

    def is_folded(self, line: int) -> bool:
        return line in structure_of(self.text).folded_lines

    def sections(self, level: int = 2) -> list[Section]:
        """The sections under headings of this level. A heading inside a fold starts none."""
        lines = self.text.split("\n")
        starts = {part.lines.start: part for part in self.parts if part.kind == "heading"}
        headings = [each for each in self.headings if each.line in starts and each.level <= level]
        stops = [*(each.line for each in headings[1:]), len(lines)]
        sections = []
        for heading, stop in zip(headings, stops, strict=False):
            if heading.level == level:
                body = range(starts[heading.line].lines.stop, stop)
                parts = tuple(part for part in self.parts if part.lines.start in body)
                text = "\n".join(lines[body.start : stop]).strip()
                sections.append(Section(heading, range(heading.line, stop), parts, text))
        return sections

    def section_texts(self) -> list[str]:
        """The text under each heading that starts with ##, found without parsing the page."""
        headings = [found for found in _CODE_OR_HEADING.finditer(self.text) if not found[1]]
        ends = [*(found.start() for found in headings[1:]), len(self.text)]
        return [self.text[a.end() : b].strip() for a, b in zip(headings, ends, strict=False)]

    def prompts(self, label: str = PREDICT) -> list[Prompt]:
        """Each paragraph with this label runs to the next fold in its section, which answers it.

        A fold that is called "Answer" and has no such paragraph answers the nearest one.
        """
        return list(_prompts(self.parts, label))

    def listed(self, section: Section | None = None) -> list[Path]:
        """The files that its tables and lists name as entries, and not those named in passing."""
        entries = _ENTRY.findall(section.body if section else self.text)
        return list(dict.fromkeys(each for text in entries for each in targets_in(text, self.path)))


def read_document(path: Path) -> Document:
    return Document(path, read_text(path))


def skim_document(path: Path) -> Document:
    """The page for its links and marks, which are ASCII. Its words may be garbled: show none.

    So a page that was saved in another encoding keeps its place in the course, and stops nothing.
    """
    try:
        return read_document(path)
    except BadText:
        return Document(path, path.read_bytes().replace(b"\0", b"").decode(errors="replace"))


def split_title(heading: str) -> tuple[str, str]:
    """The number and the name: ("02", "Profiling") for "Lesson 02: Profiling"."""
    found = _NUMBERED_TITLE.fullmatch(heading)
    return (found[1], found[2]) if found else ("", heading)


def number_in(name: str) -> int | None:
    """The number with which the name of a lesson or an exercise starts: 2 for 02_topic."""
    found = re.match(r"([0-9]{2,})_", name)
    return int(found[1]) if found else None


def _prompts(parts: Sequence[Part], label: str) -> Iterator[Prompt]:
    asked: list[Part] = []  # These run from the paragraph that may be a question.
    for part in parts:
        is_open = bool(asked) and asked[0].label == label
        if part.fold:
            if is_open or part.fold.summary.lower().startswith("answer"):
                yield Prompt(tuple(asked), part)
            yield from _prompts(part.fold.parts, label)
            asked = []
        elif part.kind == "heading" or part.label == label:
            if is_open:
                yield Prompt(tuple(asked), None)
            asked = [part] if part.label else []
        elif part.kind == "paragraph" and not is_open:
            asked = [part]
        elif asked:
            asked.append(part)
    if asked and asked[0].label == label:
        yield Prompt(tuple(asked), None)
