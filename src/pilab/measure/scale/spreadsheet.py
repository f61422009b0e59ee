"""Reads CSV as people and spreadsheets save it: finds its headings, separator and decimal mark."""

import csv
import io
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.reading import read_text, refuse_odd_spaces

SEPARATORS = ",;\t|"
MOST_TITLE_LINES = 100
# 1.204 is nearer to 640 as 1204 than as a decimal, since 640 is over this many times as large.
SQUARE_ROOT_OF_1000 = 1000**0.5

_IN_THOUSANDS = re.compile(r"\+?[1-9]\d{0,2}([.,]\d{3})+")
_WITH_DECIMALS = re.compile(r".*([.,])\d*(?:[eE][-+]?\d+)?")
_POINT_OF_EITHER_KIND = re.compile(r"\+?[1-9]\d{0,2}\.\d{3}")

Cells = dict[str, str]  # by heading, in lower case


@dataclass(frozen=True)
class Sheet:
    """The rows under the headings, each by the number of its line in the file."""

    path: Path
    headings: list[str]
    separator: str
    rows: dict[int, Cells]

    def refusal(self, line: int, column: str, fix: str) -> PilabError:
        """The error for a cell that cannot be used. One with an odd space is told so instead."""
        text = self.rows[line].get(column, "")
        refuse_odd_spaces(text, self.path, line)
        return unreadable(self.path, f"on line {line}, `{column}` is {text[:40]!r}", fix)

    def numbers(self, column: str) -> dict[int, float]:
        """The number on each line that has one in this column."""
        texts = {line: row.get(column, "") for line, row in self.rows.items()}
        mark = _decimal_mark(texts.values())
        if mark is None:
            self._refuse_unclear_marks(texts)
        found = {line: _number(text, mark or ".") for line, text in texts.items()}
        return {line: number for line, number in found.items() if number is not None}

    def _refuse_unclear_marks(self, texts: dict[int, str]) -> None:
        """Nothing in the column shows its decimal mark, so 1,204 and 1.204 may each be 1204.

        A point marks decimals, unless semicolons or far larger whole numbers suggest otherwise.
        """
        largest = max((float(text) for text in texts.values() if text.isdecimal()), default=0)
        for line, text in texts.items():
            if "," in text and _IN_THOUSANDS.fullmatch(text):
                name = "comma"
            elif _POINT_OF_EITHER_KIND.fullmatch(text) and (
                self.separator == ";" or largest > SQUARE_ROOT_OF_1000 * float(text)
            ):
                name = "point"
            else:
                continue
            raise unreadable(
                self.path,
                f"on line {line}, the {name} in {text[:40]!r} could mark decimals or thousands",
                f"If it marks thousands, leave it out of every number: {re.sub('[.,]', '', text)}. "
                f"If it marks decimals, add a zero to this one: {text}0.",
            )


def unreadable(path: Path, cause: str, fix: str = "Fix it, or run the study again.") -> PilabError:
    return PilabError(f"Cannot read {path}: {cause}.", fix)


def read_sheet(path: Path, needed: Collection[str]) -> Sheet:
    """The headings are the first line that has all of the `needed` ones. Titles may come before."""
    lines = io.StringIO(read_text(path)).readlines()
    try:
        first, separator, headings = _find_headings(lines, needed, path)
        reader = csv.reader(lines[first:], delimiter=separator, skipinitialspace=True)
        found = [(first + reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise unreadable(path, str(error)) from error
    rows = {}
    for line, cells in found:
        if not any(cells) or _is_comment(cells) or _as_headings(cells) == headings:
            continue
        if any(cells[len(headings) :]):
            raise unreadable(
                path,
                f"line {line} has more cells than there are headings",
                "If a comma in it is a decimal mark, write a point instead.",
            )
        rows[line] = dict(zip(headings, cells, strict=False))
    return Sheet(path, headings, separator, rows)


def _find_headings(
    lines: list[str], needed: Collection[str], path: Path
) -> tuple[int, str, list[str]]:
    """The number of the line of headings, its separator, and the headings."""
    numbered = list(enumerate(lines[:MOST_TITLE_LINES], start=1))
    for number, line in numbered:
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if set(needed) <= set(headings := _as_headings(cells)):
                return number, separator, headings
    for number, line in numbered:
        if all(heading in line.lower() for heading in needed):
            refuse_odd_spaces(line, path, number)
    names = " and ".join(f"`{heading}`" for heading in needed)
    raise unreadable(
        path,
        f"no row has the headings {names}",
        "Put them above the columns, with commas, semicolons or tabs between them.",
    )


def _is_comment(cells: list[str]) -> bool:
    """A spreadsheet's error, such as #DIV/0!, also begins with #, but stands in a row of data."""
    is_error = re.fullmatch(r"#[A-Z/0]+[!?]?", cells[0]) and any(cells[1:])
    return cells[0].startswith("#") and not is_error


def _as_headings(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _decimal_mark(texts: Collection[str]) -> str | None:
    """The mark in the first number where it cannot be a thousands mark, as in 0.125 or 2,5."""
    for text in texts:
        if (found := _WITH_DECIMALS.fullmatch(text)) and not _IN_THOUSANDS.fullmatch(text):
            return found[1]
    return None


def _number(text: str, mark: str) -> float | None:
    point, thousands = (",", r"[.\s']") if mark == "," else (r"\.", r"[,\s']")
    number = rf"\+?([1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|\d*)(?:{point}(\d*))?([eE][-+]?\d+)?"
    if not (found := re.fullmatch(number, text)) or not (found[1] or found[2]):
        return None
    whole, decimals, exponent = re.sub(r"\D", "", found[1]), found[2] or "", found[3] or ""
    return float(f"{whole}.{decimals}{exponent}")
