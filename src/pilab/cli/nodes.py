"""pilab nodes"""

import json
import statistics
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import UsageError
from pilab.cli.host_options import Hostfile, Hosts
from pilab.cli.progress import showing_progress
from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import as_typed, say
from pilab.measure.nodes import SurveyResult, open_survey, survey_nodes
from pilab.mpi.hosts import chosen_hosts

STYLES = {"fault": "bold red", "sound": "bold green", "warning": "yellow", "note": None}


def command(
    hosts: Hosts = None,
    hostfile: Hostfile = None,
    rounds: Annotated[
        int, typer.Option(min=1, max=10_000, help="More rounds show smaller differences, and heat.")
    ] = 40,
    take_turns: Annotated[
        bool, typer.Option("--take-turns", help="One node at a time, as for virtual machines.")
    ] = False,
    plot: Annotated[
        Path, typer.Option(metavar="FILE", help="Where to draw: a .png, .svg or .pdf.")
    ] = Path("nodes.png"),
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    replot: Annotated[
        Path | None, typer.Option(metavar="JSON", help="Run nothing: show a stored --json again.")
    ] = None,
) -> None:
    """Run the same work on every node, and name those that are slow or fade as they warm up."""
    from pilab.measure.plotting import FORMATS

    if plot.suffix.lower() not in FORMATS or plot.is_dir():
        raise UsageError(f"--plot cannot draw {plot}.", "Name a .png, .svg or .pdf file.")
    if replot:
        result = open_survey(replot)
    else:
        chosen = chosen_hosts(hosts, hostfile)
        with showing_progress() as progress:
            result = survey_nodes(chosen, rounds, take_turns, progress)
    if as_json:
        print(json.dumps(result.as_json(), indent=1), flush=True)
    else:
        show(result)
    kept = result.draw(plot)
    if not as_json:
        earlier = f" (the earlier one is kept as {as_typed(kept)})" if kept else ""
        say(f"Plot: {as_typed(plot)}{earlier}")
    if result.stopped:
        raise result.stopped


def show(result: SurveyResult) -> None:
    from pilab.measure.nodes.wording import remarks_on

    survey, nodes = result.survey, result.findings.nodes
    columns = {
        "Node": [each.name for each in nodes],
        "Million darts/s": [f"{each.speed / 1e6:.1f}" for each in nodes],
        "Against others": [change(each.ratio) for each in nodes],
        "Interval": [" to ".join(map(change, each.interval or ())) for each in nodes],
        "End/start": [change(each.late_ratio) for each in nodes],
        "Peak °C": [summary(node.celsius, peak=True) for node in survey.nodes],
        "MHz": [summary(node.megahertz, peak=False) for node in survey.nodes],
    }
    columns = {title: cells for title, cells in columns.items() if any(cells)}
    rows = [
        TableRow(cells, "red" if each.slow or each.fading else None)
        for each, *cells in zip(nodes, *columns.values(), strict=True)
    ]
    show_table(list(columns), rows, left=[0])
    say()
    for remark in remarks_on(survey, result.findings):
        say(remark.text, STYLES[remark.kind])


def change(ratio: float | None) -> str:
    return "" if ratio is None else f"{ratio - 1:+.1%}"


def summary(readings: list[float | None], peak: bool) -> str:
    known = [reading for reading in readings if reading is not None]
    return f"{max(known) if peak else statistics.median(known):.0f}" if known else ""
