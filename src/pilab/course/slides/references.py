"""Finds what a deck's directive refers to, in the course as it is now."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from pilab.base.reading import read_source
from pilab.course.document import Document
from pilab.course.exercises import Exercise
from pilab.course.lessons import Lesson
from pilab.course.model import Course
from pilab.course.questions import Question
from pilab.course.slides.lines import holds, lines_with, rows_of
from pilab.course.slides.script import BrokenDeck, Directive
from pilab.course.slides.shown import OUTPUT, Figure, Listing, Shown, Steps, Text
from pilab.course.structure import Block, Part

STOCK_DECKS = Path(__file__).parents[1] / "decks"
DRAWINGS = STOCK_DECKS / "drawings"
LANGUAGES = {".py": "python", ".sh": "bash", ".c": "c"}

Piece = TypeVar("Piece", Block, Part)


def referred_to(directive: Directive, course: Course, lesson: Lesson) -> Shown:
    page: Document = lesson
    if topic := directive.value("in"):
        page = _exercise(topic, course, directive).task
    match directive.kind:
        case "code" | "output":
            return _listing(directive, page)
        case "file":
            return _program(directive, course.root)
        case "text":
            return _text(directive, page)
        case "figure":
            figures = [part for part in _all_parts(page.parts) if part.kind == "figure"]
            found = [part for part in figures if f"/{directive.words}" in part.text]
            return Figure(_only(found[:1], directive, page).text, page.path)
        case "steps":
            return _steps(directive)
        case "predict":
            return _prediction(directive, lesson)
        case _:
            return _exercise(directive.words, course, directive)


def _only(found: list[Piece], directive: Directive, page: Document) -> Piece:
    """The one match. One in the main text wins over those in folds, and `after` takes the next."""
    if after := directive.value("after"):
        start = min(lines_with(page.text.split("\n"), [after], directive.place))
        found = [each for each in found if each.lines.start > start][:1]
    found = [each for each in found if not page.is_folded(each.lines.start)] or found
    if len(found) != 1:
        cause = f"`@{directive.kind} {directive.words}` has {len(found)} matches, and needs one"
        raise BrokenDeck(directive.place, cause)
    return found[0]


def _all_parts(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield from _all_parts(part.fold.parts) if part.fold else [part]


def _listing(directive: Directive, page: Document) -> Listing:
    """Output is found by its command, because a new run changes the output's own words."""
    blocks = page.blocks()
    found = [each for each in blocks if not each.is_output and holds(each.content, directive.words)]
    if directive.kind == "code":
        block = _only(found, directive, page)
        return Listing(block.caption, block.language, rows_of(block.content, directive))
    outputs = {a.lines: b for a, b in zip(blocks, blocks[1:], strict=False) if b.is_output}
    command = _only([each for each in found if each.lines in outputs], directive, page)
    return Listing(OUTPUT, "text", rows_of(outputs[command.lines].content, directive))


def _program(directive: Directive, root: Path) -> Listing:
    path = root / directive.words
    if not (path.is_file() and path.resolve().is_relative_to((root / "code").resolve())):
        raise BrokenDeck(directive.place, f"{directive.words} is not a file in code/")
    rows = rows_of(read_source(path), directive)
    return Listing(directive.words, LANGUAGES.get(path.suffix, "text"), rows)


def _text(directive: Directive, page: Document) -> Text:
    """A paragraph, a list, a formula or a table. `show` chooses among a table's rows."""
    prose = (p for p in _all_parts(page.parts) if p.kind not in ("fence", "comment", "figure"))
    part = _only([each for each in prose if holds(each.text, directive.words)], directive, page)
    lines = part.text.split("\n")
    if choices := directive.values("show"):
        if part.kind != "table":
            raise BrokenDeck(directive.place, "`show` chooses rows, and this text is no table")
        head, rows = lines[:2], lines[2:]
        lines = head + [rows[n] for n in sorted(lines_with(rows, choices, directive.place))]
    return Text("\n".join(lines), page.path)


def _steps(directive: Directive) -> Steps:
    drawings = {path.stem: path for path in DRAWINGS.glob("*.svg")}
    if directive.words not in drawings or not directive.values("step"):
        cause = f"@steps needs one of {', '.join(sorted(drawings))}, and a `step:` for each step"
        raise BrokenDeck(directive.place, cause)
    return Steps(drawings[directive.words], directive.values("step"))


def _prediction(directive: Directive, lesson: Lesson) -> Question:
    found = [each for each in lesson.predictions if holds(each.text, directive.words)]
    if len(found) != 1:
        cause = f"{len(found)} predictions have `{directive.words}`, and it needs one"
        raise BrokenDeck(directive.place, cause)
    if not (until := directive.value("until")):
        return found[0]
    # If the words open an item of a list, its bullet goes with them.
    words = r"\s+".join(map(re.escape, until.split()))
    end = re.search(rf"(^ *([-*+]|\d+\.) +)?{words}", found[0].answer, re.MULTILINE)
    if not end:
        raise BrokenDeck(directive.place, f"the answer lacks `{until}`")
    return replace(found[0], answer=found[0].answer[: end.start()])


def _exercise(topic: str, course: Course, directive: Directive) -> Exercise:
    for exercise in course.exercises:
        if exercise.topic == topic:
            return exercise
    raise BrokenDeck(directive.place, f"the course has no exercise `{topic}`")
