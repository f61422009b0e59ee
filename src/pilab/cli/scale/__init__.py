"""pilab scale: a strong or weak scaling study of any MPI command."""

import fcntl
import os
import re
import sys
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError, UsageError
from pilab.base.pythons import chosen_python
from pilab.cli.host_options import Hostfile, Hosts
from pilab.cli.output_option import writing_to
from pilab.cli.progress import showing_progress
from pilab.cli.python_option import PythonOption
from pilab.cli.scale.report import show_failures, show_points
from pilab.cli.terminal import as_typed, complain, say
from pilab.measure.scale import StudyPlan, StudyResult, draw_study, open_study, run_study
from pilab.measure.scale.plan import SIZE, rank_counts
from pilab.mpi.hosts import chosen_hosts

# Whatever follows the command's first word is the command's, even without `--`.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}
EXAMPLE = "pilab scale --ranks 1,2,4 -- python code/mpi_numpi.py 5e8"


def command(
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="-- COMMAND...", help="What each rank runs, without mpirun."),
    ] = None,
    ranks: Annotated[
        str, typer.Option("--ranks", "-n", metavar="LIST", help="Rank counts: 1,2,4 or 1-4.")
    ] = "1,2,4",
    weak: Annotated[
        bool, typer.Option("--weak", help="The work grows with the ranks: see --size.")
    ] = False,
    size: Annotated[
        str | None,
        typer.Option(metavar="N", help="Stands for {size}; with --weak, N times the ranks does."),
    ] = None,
    repeats: Annotated[int, typer.Option(min=1, max=1000, help="Runs of each rank count.")] = 3,
    hosts: Hosts = None,
    hostfile: Hostfile = None,
    time_from: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="Use the seconds that the command prints, in (...)."),
    ] = None,
    timeout: Annotated[float, typer.Option(help="Seconds allowed for one run.")] = 600,
    cores: Annotated[
        int | None, typer.Option(min=1, help="Real cores in all. Default: ask the ranks.")
    ] = None,
    warm_up: Annotated[bool, typer.Option(help="Begin with one run that is not counted.")] = True,
    mpirun: Annotated[
        bool, typer.Option(help="With --no-mpirun, the command starts {ranks} workers itself.")
    ] = True,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="CSV", help="Where every run is stored.")
    ] = Path("scaling.csv"),
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .png, .svg or .pdf. Default: beside the CSV."),
    ] = None,
    replot: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Run nothing: show a stored study again.")
    ] = None,
    python: PythonOption = None,
) -> None:
    """Time a command on several numbers of ranks, and plot its speed-up and efficiency.

    For example: `pilab scale --ranks 1,2,4 -- python code/mpi_numpi.py 5e8`
    """
    if bool(words) == bool(replot):
        raise UsageError("Give either a command to time, or --replot FILE.csv.", f"Try: {EXAMPLE}")
    table = replot or _csv_path(output)
    picture = _plot_path(plot or table.with_name(f"{table.stem}.png"), table)
    if words:
        plan = StudyPlan(
            words,
            rank_counts(ranks),
            repeats=repeats,
            weak=weak,
            size=None if size is None else _size(size),
            hosts=chosen_hosts(hosts, hostfile),
            mpirun=mpirun,
            warm_up=warm_up,
            timeout=timeout,
            time_from=None if time_from is None else _pattern(time_from),
            python=chosen_python(python),
        )
        with writing_to(table, "-o", "scaling.csv"):
            result = _run(plan, cores, table)
    else:
        result = open_study(table, weak, cores)

    _say_kept(table, result.kept)
    if points := result.points:
        show_points(result.study, points)
        with writing_to(picture, "--plot", "scaling.png"):
            _say_kept(picture, draw_study(result.study, picture))
        say(f"Plot: {as_typed(picture)}" + ("" if replot else f"   Every run: {as_typed(table)}"))
    failed = show_failures(result.study)
    if result.interrupted:
        raise KeyboardInterrupt
    if not points:
        raise PilabError("No run worked, so there is nothing to plot.", "Fix the first failure.")
    if failed and not replot:
        raise typer.Exit(1)


def _run(plan: StudyPlan, cores: int | None, table: Path) -> StudyResult:
    if plan.weak and not plan.grows:
        complain(
            "Every rank count gets the same command, so the program itself must give each rank "
            f"the same work. If it takes a total, add --size N and write {SIZE} in its place."
        )
    with showing_progress(in_logs=True) as progress:
        return run_study(plan, table, cores, _piped_input(), progress)


def _piped_input() -> int | None:
    with suppress(AttributeError, OSError, ValueError):  # closed, or not a real file
        unreadable = fcntl.fcntl(sys.stdin, fcntl.F_GETFL) & os.O_WRONLY  # as nohup leaves it
        return None if sys.stdin.isatty() or unreadable else sys.stdin.fileno()
    return None


def _say_kept(path: Path, copy: Path | None) -> None:
    if copy:
        say(f"The earlier {as_typed(path)} is kept as {as_typed(copy)}.")


def _csv_path(path: Path) -> Path:
    if path.is_dir() or path.suffix.lower() not in ("", ".csv"):
        raise UsageError(f"--output names a CSV file, not {path}.", "Try work/strong.csv.")
    return path if path.suffix else path.with_name(f"{path.name}.csv")


def _plot_path(path: Path, table: Path) -> Path:
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or path.is_dir() or path == table:
        raise UsageError(
            f"--plot names a .png, .svg or .pdf file to draw, not {path}.", "Try work/strong.png."
        )
    return path


def _size(text: str) -> int:
    with suppress(InvalidOperation):
        if 1 <= (number := Decimal(text)) <= 10**18 and number == int(number):
            return int(number)
    raise UsageError(f"--size takes a whole number from 1 to 1e18, not {text!r}.", "Try 1e8.")


def _pattern(text: str) -> re.Pattern[str]:
    example = "For a line that ends in `1.25 s`, write '([0-9.]+) s$'."
    try:
        pattern = re.compile(text, re.MULTILINE)
    except re.error as error:
        raise UsageError(f"--time-from is not a regular expression: {error}.", example) from error
    if pattern.groups != 1:
        raise UsageError("--time-from needs one (...) around the seconds.", example)
    return pattern
