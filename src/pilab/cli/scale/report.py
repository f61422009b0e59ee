"""Prints a scaling study: its table, what the table means, and its failures."""

import textwrap
from collections import Counter
from collections.abc import Sequence

from pilab.base.text import counted
from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import complain, paragraph, say
from pilab.measure.output import TOO_MUCH
from pilab.measure.scale.findings import remarks
from pilab.measure.scale.laws import Point, Study
from pilab.measure.scale.runs import NO_TIME, TIMED_OUT, WRONG_MPIRUN

ADVICE = {
    TIMED_OUT: "If it needs longer, raise --timeout.",
    NO_TIME: "--time-from must find a number of seconds, above 0, in its output.",
    TOO_MUCH: "Make it print less, or write to a file.",
    WRONG_MPIRUN: "Each rank ran alone: mpirun is from another MPI. Run `pilab doctor`.",
}
MOST_FAILURES_SHOWN = 20


def show_points(study: Study, points: Sequence[Point]) -> None:
    kind = "Weak" if study.weak else "Strong"
    say(f"{kind} scaling" + (f" of {study.command}" if study.command else ""), "bold")
    if study.python:
        say(f"Environment: {study.python}")
    speed_up = "Throughput" if study.weak else "Speed-up"
    headings = ["Ranks", "Cores", "Runs", "Median s", "Range s", speed_up, "Efficiency  "]
    show_table(headings, [_row(point) for point in points])
    say()
    for remark in remarks(study, points):
        paragraph(remark)


def _row(point: Point) -> TableRow:
    cells = [
        str(point.ranks),
        str(point.cores or "?"),
        str(point.runs),
        _seconds(point.seconds.median),
        f"{_seconds(point.seconds.least)} to {_seconds(point.seconds.most)}",
        f"{point.speed_up.median:.2f}",
        f"{point.efficiency.median:.0%} {'*' if point.crowded else ' '}",
    ]
    return TableRow(cells, "yellow" if point.crowded else None)


def _seconds(seconds: float) -> str:
    return f"{seconds:.3f}" if seconds >= 0.01 else f"{seconds:.3g}"


def show_failures(study: Study) -> bool:
    """Print the runs that failed, and say whether there were any."""
    failed = [run for run in study.runs if run.seconds is None]
    if not failed:
        return False
    complain(f"{len(failed)} of {counted(len(study.runs), 'run')} failed; no figure includes them.")
    kinds = Counter((run.ranks, run.status) for run in failed)
    for (ranks, status), count in sorted(kinds.items())[:MOST_FAILURES_SHOWN]:
        line = f"  {counted(count, 'run')} on {counted(ranks, 'rank')}: {status[:80]}."
        complain(f"{line} {ADVICE.get(status, '')}".rstrip())
    if first := next((run for run in failed if run.output), None):
        complain(f"A failed run on {counted(first.ranks, 'rank')} ended with:")
        complain(textwrap.indent(first.output, "  "))
    return True
