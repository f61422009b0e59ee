"""Lays out every table that a command prints."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from pilab.base.text import printable
from pilab.cli.consoles import console
from pilab.cli.terminal import say

GAP = "  "
LEAST_CUT_WIDTH = 30


@dataclass(frozen=True)
class TableRow:
    """A row's cells. A string in their place is a line across the table, such as a file's name."""

    cells: Sequence[str] | str
    style: str | None = None


def show_table(
    headings: Sequence[str],
    rows: Sequence[TableRow],
    left: Collection[int] = (),
    cut_last: bool = False,
) -> None:
    """Columns are aligned right, as numbers should be, but for those whose index is in `left`.

    A figure is never wrapped or cut. With `cut_last`, the last column is cut to fit the terminal.
    """
    rows = [TableRow(headings, "bold"), *rows]
    grid = [row.cells for row in rows if not isinstance(row.cells, str)]
    widths = [max(cell_len(printable(cell)) for cell in each) for each in zip(*grid, strict=True)]
    room = max(console.width - sum(widths[:-1]) - len(GAP) * len(widths[:-1]), LEAST_CUT_WIDTH)
    if cut_last:
        widths[-1] = min(widths[-1], room)
    for row in rows:
        if isinstance(row.cells, str):
            say(row.cells, row.style)
            continue
        cells = [printable(cell) for cell in row.cells]
        if cut_last and len(cells[-1]) > room:
            cells[-1] = cells[-1][: room - 3] + "..."
        padded = (_padded(cell, widths[at], at in left) for at, cell in enumerate(cells))
        say(GAP.join(padded).rstrip(), row.style)


def _padded(cell: str, width: int, left: bool) -> str:
    padding = " " * (width - cell_len(cell))
    return cell + padding if left else padding + cell
