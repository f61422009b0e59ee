"""A scaling study as CSV: one row a run, readable again after a spreadsheet has saved it."""

import csv
import io
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.reading import refuse_odd_spaces
from pilab.base.storage import claimed, replace_file
from pilab.base.text import spreadsheet_cell
from pilab.base.units import MEGABYTE
from pilab.measure.scale.laws import OK, ScaleRun, Study
from pilab.measure.scale.spreadsheet import Sheet, read_sheet, unreadable

VERSION = 1
NEEDED = ["ranks", "seconds"]
OF_THE_RUN = [*NEEDED, "status", "cores", "round"]
OF_THE_STUDY = ["scaling", "clock", "command", "format", "threads", "pace", "python"]
COLUMNS = [*OF_THE_RUN, *OF_THE_STUDY, "free_cores"]
MAX_BYTES = 10 * MEGABYTE
MAX_SECONDS = 1_000_000
MAX_RANK_COUNTS = 256


@contextmanager
def new_csv(path: Path) -> Iterator[Path | None]:
    """Start a file that no other study can take until the block ends. Gives any copy kept."""
    taken = PilabError(
        f"Another study is writing {path}.",
        "Give this one a file of its own with --output, or wait for the other.",
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            # The claim is on another name, because `replace_file` claims the file's own.
            stack.enter_context(claimed(Path(f"{path.resolve()}.lock"), taken))
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        yield replace_file(path, _line(COLUMNS))


def append_run(path: Path, study: Study, run: ScaleRun) -> None:
    """Each run is stored as it ends, so that even a killed study keeps what it measured."""
    # Six decimals: a spreadsheet that mistakes the point for a thousands mark then makes a
    # time so large that it is refused.
    seconds = "" if run.seconds is None else f"{run.seconds:.6f}"
    scaling = "weak" if study.weak else "strong"
    clock = "program" if study.own_clock else "wall"
    about = [scaling, clock, spreadsheet_cell(study.command), f"pilab-scale-{VERSION}"]
    about += [study.threads, "" if study.pace is None else f"{study.pace:.0%}"]
    about += [study.python, "" if run.free_cores is None else f"{run.free_cores:.1f}"]
    size = path.stat().st_size
    try:
        with path.open("ab") as file:
            file.write(_line([run.ranks, seconds, run.status, run.cores, run.round, *about]))
    except OSError as error:
        os.truncate(path, size)  # On a full disk, half of "2,12.5" would pass for a time of 1 s.
        raise OSError(error.errno, error.strerror, str(path)) from error


def _line(cells: Sequence[object]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(cells)
    return text.getvalue().encode()


def read_study(path: Path, weak: bool = False) -> Study:
    """Only `ranks` and `seconds` are needed. `weak` is for a file that does not say."""
    if path.exists() and not path.is_file():
        raise unreadable(path, "it is not an ordinary file", "Name a CSV file.")
    if path.stat().st_size > MAX_BYTES:
        raise unreadable(path, "it is over 10 MB, too large to be a scaling study")
    sheet = read_sheet(path, NEEDED)
    if twice := [name for name in COLUMNS if sheet.headings.count(name) > 1]:
        raise unreadable(path, f"two columns are headed `{twice[0]}`", "Rename one.")
    for stored in {row.get("format", "").lower() for row in sheet.rows.values()}:
        if (found := re.fullmatch(r"pilab-scale-(\d{1,9})", stored)) and int(found[1]) > VERSION:
            cause = f"a newer pilab wrote it (format version {found[1]})"
            raise unreadable(path, cause, "Upgrade pilab.")
    scaling = _shared(sheet, "scaling", "strong", "weak")
    if weak and scaling == "strong":
        raise unreadable(path, "it holds a strong scaling study", "Leave out --weak.")
    percent = re.fullmatch(r"(\d{1,3})(?:[.,]0*)?\s?%", _shared(sheet, "pace"))
    return Study(
        _runs(sheet),
        weak=weak or scaling == "weak",
        command=_shared(sheet, "command"),
        own_clock=_shared(sheet, "clock", "wall", "program") == "program",
        threads=_shared(sheet, "threads"),
        pace=int(percent[1]) / 100 if percent else None,
        python=_shared(sheet, "python"),
    )


def _shared(sheet: Sheet, column: str, *allowed: str) -> str:
    """The value that all rows have in this column, leaving out those that have none."""
    texts = {line: row[column] for line, row in sheet.rows.items() if row.get(column)}
    for line, text in texts.items():
        if allowed and text.lower() not in allowed:
            raise sheet.refusal(line, column, f"Make it {' or '.join(allowed)}.")
    values = {text.lower() if allowed else text for text in texts.values()}
    if len(values) > 1:
        cause = f"the `{column}` column differs between rows"
        raise unreadable(sheet.path, cause, "Keep one study in each file.")
    return min(values, default="")


def _runs(sheet: Sheet) -> list[ScaleRun]:
    times, free, runs = sheet.numbers("seconds"), sheet.numbers("free_cores"), []
    for line, row in sheet.rows.items():
        ranks = _count(sheet, line, "ranks")
        cores = _count(sheet, line, "cores") if row.get("cores") else None
        status = " ".join(row.get("status", "").lower().split()) or OK
        refuse_odd_spaces(status, sheet.path, line)
        if status == OK and not 1e-9 <= times.get(line, 0) < MAX_SECONDS:
            raise sheet.refusal(
                line,
                "seconds",
                f"Make it a plain number above 0 and under {MAX_SECONDS}, "
                "with the same decimal mark as the other rows, or delete the row.",
            )
        seconds = times[line] if status == OK else None
        runs.append(ScaleRun(ranks, seconds, status, cores, free_cores=free.get(line)))
    if not runs:
        raise unreadable(sheet.path, "it has headings but no runs")
    if len({run.ranks for run in runs}) > MAX_RANK_COUNTS:
        cause = f"it has over {MAX_RANK_COUNTS} different rank counts, too many to plot"
        raise unreadable(sheet.path, cause)
    return runs


def _count(sheet: Sheet, line: int, column: str) -> int:
    """A spreadsheet may write 4 as 4.00. But 4.000 may be four thousand, and is refused."""
    text = sheet.rows[line].get(column, "")
    found = re.fullmatch(r"\+?(\d{1,7})(?:[.,](?:0{1,2}|0{4,}))?", text)
    if not found or not int(found[1]):
        fix = "Make it a whole number of up to 7 digits, above 0, or delete a row that is no run."
        raise sheet.refusal(line, column, fix)
    return int(found[1])
