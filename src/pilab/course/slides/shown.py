"""A slide, and the kinds of thing that it can show."""

from dataclasses import dataclass, field
from pathlib import Path

from pilab.course.exercises import Exercise
from pilab.course.questions import Question

OUTPUT = "Output"  # This is the caption of what a command printed.


@dataclass(frozen=True)
class Text:
    markdown: str
    source: Path  # Its links start from this file's folder.


@dataclass(frozen=True)
class Figure(Text):
    """A picture, which takes the room that the rest of the slide leaves."""


@dataclass(frozen=True)
class ShownLine:
    text: str
    is_marked: bool = False
    follows_gap: bool = False  # Some lines were left out just above it.


@dataclass(frozen=True)
class Listing:
    """Some lines of code or of output."""

    caption: str
    language: str
    rows: list[ShownLine]


@dataclass(frozen=True)
class Steps:
    """A drawing that is built up, with a caption in Markdown for each step."""

    drawing: Path
    captions: list[str]


Shown = Text | Listing | Steps | Question | Exercise


@dataclass(frozen=True)
class Placed:
    shown: Shown
    step: int = 0  # It appears after this many presses of a key.


Column = list[Placed]


@dataclass(frozen=True)
class Slide:
    title: str  # This is Markdown, like the notes.
    bands: list[list[Column]]  # Bands go down the slide, and a band's columns go across it.
    notes: list[Text] = field(default_factory=list)

    @property
    def shown(self) -> list[Shown]:
        return [each.shown for band in self.bands for column in band for each in column]


def slide_of(title: str, *shown: Shown) -> Slide:
    """A slide that shows these things at once, one under another."""
    return Slide(title, [[[Placed(each) for each in shown]]])
