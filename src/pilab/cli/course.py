"""pilab course"""

import shlex
import textwrap
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError
from pilab.base.text import counted, printable
from pilab.cli.consoles import console
from pilab.cli.terminal import say

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The course's folder.")]


def command() -> None:
    """Make a course of your own, with your choice of lessons and your cluster's names."""


def new(folder: Folder) -> None:
    """Make a small folder that lies over the stock lessons."""
    from pilab.authoring.scaffold import new_course

    show_added(folder, new_course(folder))


def exercise(
    folder: Folder,
    name: Annotated[str, typer.Argument(metavar="NAME", help="Such as running_mean.")],
    lesson: Annotated[
        int | None, typer.Option(metavar="N", help="Its lesson. Default: the last.")
    ] = None,
) -> None:
    """Add a small exercise that works, for you to rewrite."""
    from pilab.authoring.scaffold import new_exercise

    show_added(folder, new_exercise(folder, name, lesson))


def copy(
    folder: Folder,
    what: Annotated[
        str, typer.Argument(metavar="WHAT", help="A lesson's number, or a path: code/mpi_job.sh.")
    ],
) -> None:
    """Copy a stock lesson, program or exercise into the course, for you to edit."""
    from pilab.authoring.scaffold import copy_stock

    show_added(folder, copy_stock(folder, what))


def check(
    folder: Folder,
    run: Annotated[
        bool, typer.Option("--run", help="Run every block of every lesson too.")
    ] = False,
) -> None:
    """Try the course's links, starters and solutions, and show its timetable."""
    from rich.markdown import Markdown

    from pilab.authoring.review import review_course
    from pilab.cli.progress import showing_progress

    with showing_progress(in_logs=True) as progress:
        review = review_course(folder, run, progress)
    say(f"\n{review.title}", "bold")
    console.print(Markdown(printable(review.timetable.as_markdown()), hyperlinks=True))
    for remark in review.remarks:
        label, style = ("Fault", "red") if remark.is_fault else ("Warning", "yellow")
        say(f"{label}: {textwrap.indent(remark.text, '    ').strip()}", style)
    if review.faults:
        raise PilabError(f"The course has {counted(len(review.faults), 'fault')}.")
    exercises = counted(review.exercise_count, "exercise")
    tried = "its links, its lessons' commands" if run else "its links"
    say(f"The course works: {tried}, and the starter and solution of {exercises}.", "green")
    if not run:
        say("To run the lessons' commands too, add --run.")


def show_added(folder: Path, paths: list[Path]) -> None:
    for path in paths:
        say(f"Made {path}")
    say(f"Edit to suit, then: pilab course check {shlex.quote(str(folder))}")


SUBCOMMANDS = {"new": new, "copy": copy, "exercise": exercise, "check": check}
