"""Reads a lesson: its title, its minutes and its fenced blocks."""

import re
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from pilab.course.material import read_text
from pilab.course.pages import minutes_of, title_of

_NOTE = re.compile(r"<!--\s*(.*?)\s*-->", re.DOTALL)
_SAVE_AS = re.compile(r"^# Save as (\S+)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    """A fenced block, with the notes in the comment just above it."""

    language: str
    content: str
    lines: range  # of the lesson's text, counted from 0, fences included
    notes: dict[str, str]  # <!-- fails; not run: why --> is {"fails": "", "not run": "why"}
    folded: bool  # inside <details>

    @property
    def save_as(self) -> str | None:
        """The file that the learner saves this block as, named in its first two lines."""
        found = _SAVE_AS.search("\n".join(self.content.splitlines()[:2]))
        return found[1] if found else None


@dataclass(frozen=True)
class Lesson:
    path: Path
    text: str

    @property
    def title(self) -> str:
        return title_of(self.text, self.path)

    @property
    def minutes(self) -> int:
        return minutes_of(self.text, self.path)

    @property
    def needs(self) -> list[str]:
        """What the lesson needs beyond a plain install, from <!-- needs: a, b -->."""
        found = re.search(r"<!-- needs: (.*?) -->", self.text)
        return found[1].split(", ") if found else []

    def blocks(self) -> list[Block]:
        blocks = []
        notes: dict[str, str] = {}
        depth = 0
        for token in MarkdownIt().parse(self.text):
            if token.type == "fence" and token.map:
                lines = range(*token.map)
                blocks.append(Block(token.info.strip(), token.content, lines, notes, depth > 0))
            notes = {}
            if token.type == "html_block":
                depth += token.content.count("<details") - token.content.count("</details>")
                notes = _notes(token.content)
        return blocks


def _notes(html: str) -> dict[str, str]:
    parts = [part.partition(":") for note in _NOTE.findall(html) for part in note.split(";")]
    return {name.strip(): value.strip() for name, _, value in parts}


def read_lesson(path: Path) -> Lesson:
    return Lesson(path, read_text(path))


def lessons_in(root: Path) -> list[Lesson]:
    """The lessons of a workspace, or of the material, in order."""
    return [read_lesson(path) for path in sorted(root.glob("lessons/[0-9][0-9]_*.md"))]
