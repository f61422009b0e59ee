"""Chooses the lines of a block that a slide shows, by the words in them and never by number."""

import re
import textwrap
from dataclasses import replace

from pilab.course.slides.script import BrokenDeck, Directive
from pilab.course.slides.shown import OUTPUT, Listing, ShownLine

SLIDE_LETTERS = 80  # About this many letters of code fit across a slide.

_TABLE_ROW = re.compile(r"\S {2,}\S")


def holds(text: str, words: str) -> bool:
    """Whether the words are in the text, however they are spaced or wrapped."""
    return " ".join(words.split()) in " ".join(text.split())


def lines_with(lines: list[str], choices: list[str], place: str) -> set[int]:
    """Each choice is `words`, for every line that has them, or `first .. last`, for one run."""
    chosen: set[int] = set()
    for choice in choices:
        first, _, last = choice.partition(" .. ")
        found = [number for number, line in enumerate(lines) if holds(line, first)]
        if found and last:
            ends = (n for n in range(found[0] + 1, len(lines)) if holds(lines[n], last))
            found = list(range(found[0], next(ends, -1) + 1))
        if not found:
            raise BrokenDeck(place, f"no line has `{choice}`")
        chosen.update(found)
    return chosen


def rows_of(content: str, directive: Directive) -> list[ShownLine]:
    """The lines that the directive's `show`, `hide`, `mark` and `cut` ask for."""
    lines, place = content.expandtabs().splitlines(), directive.place
    kept = lines_with(lines, directive.values("show"), place) or set(range(len(lines)))
    kept -= lines_with(lines, directive.values("hide"), place)
    if directive.kind == "output":
        kept -= {number for number in kept if lines[number].strip() == "..."}
    numbers = sorted(kept)
    texts = [lines[number] for number in numbers]
    marked = lines_with(texts, directive.values("mark"), place)
    for words in directive.values("cut"):
        if not any(words in text for text in texts):
            raise BrokenDeck(place, f"no line has `{words}`")
        texts = [text.replace(words, "…") for text in texts]
    if not "".join(texts).strip():
        raise BrokenDeck(place, "no line is left to show")
    texts = textwrap.dedent("\n".join(texts)).split("\n")
    rows = [ShownLine(text, index in marked) for index, text in enumerate(texts)]
    for index in range(1, len(rows)):
        skipped = lines[numbers[index - 1] + 1 : numbers[index]]
        rows[index] = replace(rows[index], follows_gap=any(map(str.strip, skipped)))
    return rows


def narrowed(listing: Listing, columns: int) -> Listing:
    """Close up a table of output that is too wide for one of so many columns of a slide."""
    texts = [row.text for row in listing.rows]
    width = max(map(len, texts))
    if listing.caption != OUTPUT or width <= SLIDE_LETTERS // columns:
        return listing
    closer = _closer(texts)
    if max(map(len, closer)) == width:
        return listing  # The widest line has no gap to close, and the others may line up with it.
    pairs = zip(listing.rows, closer, strict=True)
    return replace(listing, rows=[replace(row, text=text) for row, text in pairs])


def _closer(lines: list[str]) -> list[str]:
    """Narrow to two spaces each gap that runs down all the rows of a table."""
    table = [line for line in lines if _TABLE_ROW.search(line)]

    def is_spare(column: int) -> bool:
        return column >= 2 and not any(row[column - 2 : column + 1].strip() for row in table)

    return [
        "".join(letter for column, letter in enumerate(line) if not is_spare(column))
        if line in table
        else line
        for line in lines
    ]
