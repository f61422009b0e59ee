"""Reads a deck's file: slides of Markdown, in which a paragraph that opens with @ is a directive.

docs/contributing.md describes the format.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.course.document import Document
from pilab.course.structure import Part

_LINES = ("show", "hide", "mark", "cut")
OPTIONS = {
    "code": ("in", "after", *_LINES),
    "output": ("in", "after", *_LINES),
    "file": _LINES,
    "text": ("in", "after", "show"),
    "figure": (),
    "steps": ("step",),
    "predict": ("until",),
    "exercise": (),
}
MARKERS = ("left", "right", "below", "pause", "notes")


class BrokenDeck(PilabError):
    """A deck is wrongly written, or refers to something that its lesson does not have."""

    def __init__(self, place: str, cause: str) -> None:
        super().__init__(f"{place}: {cause}.", "Change the deck: see docs/contributing.md.")


@dataclass(frozen=True)
class Directive:
    """The line `@kind words`, and the lines `option: value` under it."""

    kind: str
    words: str
    options: tuple[tuple[str, str], ...]
    place: str  # This names the file and the line, for a message.

    def values(self, option: str) -> list[str]:
        return [value for name, value in self.options if name == option]

    def value(self, option: str) -> str:
        return next(iter(self.values(option)), "")


@dataclass(frozen=True)
class ScriptedSlide:
    title: str
    entries: list[Directive | str]  # A string is Markdown.


def script_of(deck: Document) -> list[ScriptedSlide]:
    """A slide for each ## heading. What stands before the first one is not shown."""
    lines = deck.text.split("\n")
    return [
        ScriptedSlide(
            lines[section.heading.line].lstrip("# "), list(_entries(section.parts, deck.path))
        )
        for section in deck.sections()
    ]


def _entries(parts: tuple[Part, ...], path: Path) -> Iterator[Directive | str]:
    for part in parts:
        place = f"{path.name}, line {part.lines.start + 1}"
        if part.kind == "paragraph" and part.text.startswith("@"):
            yield _directive(part.text, place)
        elif any(line.startswith("@") for line in part.text.split("\n")) and part.kind != "fence":
            raise BrokenDeck(place, "a directive needs an empty line above it")
        elif part.kind != "comment":
            yield part.text


def _directive(text: str, place: str) -> Directive:
    first, *rest = text.strip().split("\n")
    kind, _, words = first.removeprefix("@").strip().partition(" ")
    if kind not in (*OPTIONS, *MARKERS):
        raise BrokenDeck(place, f"@{kind} is not one of @{', @'.join([*OPTIONS, *MARKERS])}")
    if bool(words) != (kind in OPTIONS):
        raise BrokenDeck(place, f"@{kind} {'takes no' if words else 'needs some'} words after it")
    options = []
    for line in rest:
        name, _, value = line.strip().partition(":")
        if name not in OPTIONS.get(kind, ()) or not value.strip():
            raise BrokenDeck(place, f"`{line.strip()}` is no option of @{kind}")
        options.append((name, value.strip()))
    return Directive(kind, words.strip(), tuple(options), place)
