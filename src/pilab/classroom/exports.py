"""A class as a page for the projector, and as tables for a spreadsheet."""

import csv
import io
import time
from collections.abc import Sequence
from pathlib import Path

from pilab.base.storage import replace_page
from pilab.base.templates import templates_in
from pilab.base.text import spreadsheet_cell
from pilab.classroom.people import Person
from pilab.classroom.reports import ClassView, State

Table = list[list[object]]

# Each state has a sign as well as a colour, and a meaning.
LEGEND: dict[State, tuple[str, str]] = {
    "solved": ("#", "solved"),
    "shown": ("+", "solved after seeing the solution"),
    "tried": ("o", "tried"),
    "stuck": ("!", "stuck"),
    "untouched": (".", "not tried"),
}
PAGE_MARK = b'<meta name="generator" content="pilab class">'
_TEMPLATES = templates_in(Path(__file__).parent)


def page_of(view: ClassView, hands: Sequence[Person] = (), is_served: bool = False) -> str:
    """The grid of learners and exercises. A served page keeps itself current; a file reloads."""
    return _TEMPLATES.get_template("page.html").render(
        view=view, hands=hands, legend=LEGEND, written=time.strftime("%H:%M"), is_served=is_served
    )


def write_page(view: ClassView, path: Path) -> Path | None:
    """Write the page. If a file of another kind was there, return the copy that is kept of it."""
    return replace_page(path, page_of(view).encode(), PAGE_MARK)


def as_csv(rows: Table) -> bytes:
    table = io.StringIO()
    for row in rows:
        cells = (spreadsheet_cell(cell) if isinstance(cell, str) else cell for cell in row)
        csv.writer(table).writerow(cells)
    return table.getvalue().encode("utf-8-sig")  # Without the BOM, Excel garbles names.


def gradebook_of(view: ClassView) -> Table:
    words = {state: meaning for state, (_, meaning) in LEGEND.items()}
    words |= {"stuck": "tried", "untouched": ""}
    # The totals count work outside the course that is being shown, so that has columns too.
    tried = {name for each in view.members for name, its in each.standings.items() if its.attempts}
    exercises = [*view.exercises, *sorted(tried - set(view.exercises))]
    rows: Table = [["name", "solved", "checks run", "hints", *exercises, "seat"]]
    for member in view.members:
        attempts = sum(standing.attempts for standing in member.standings.values())
        hints = sum(standing.hints for standing in member.standings.values())
        states = [words[member.state(exercise)] for exercise in exercises]
        rows.append([member.name, member.solved, attempts, hints, *states, member.seat])
    return rows
