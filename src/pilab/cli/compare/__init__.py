"""pilab compare"""

import json
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import UsageError
from pilab.base.pythons import chosen_python
from pilab.base.text import counted
from pilab.cli.compare import report
from pilab.cli.progress import showing_progress
from pilab.cli.python_option import PythonOption
from pilab.measure.compare import (
    CompareOptions,
    compare_against,
    compare_commands,
    compare_over_time,
)
from pilab.measure.compare.rounds import FEWEST_RUNS, MOST_RUNS

# So that a command left unquoted is told about quotes, not about an unknown option.
CONTEXT_SETTINGS = {"ignore_unknown_options": True}


def command(
    commands: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="'A' 'B'",
            help="Two bash commands, each in quotes, the old one first. "
            "One, with --save or --against.",
        ),
    ] = None,
    same: Annotated[
        str | None,
        typer.Option(metavar="REGEX", help="Require every run to print the same matches of this."),
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Measure one command and keep the result.")
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="REVISION|FILE",
            help="Compare one command with itself at a git revision, or with a saved measurement.",
        ),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(
            min=FEWEST_RUNS, max=MOST_RUNS, help="Timed runs of each. Default: as many as needed."
        ),
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Stop at this time. Default: 120, after 10 runs."),
    ] = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="The limit on one run.")] = 600,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with every time.")] = False,
    same_file: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="Require every run to write this file, and the same."),
    ] = None,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="REL", help="Let numbers differ by this share, such as 1e-9."),
    ] = None,
    atol: Annotated[
        float | None,
        typer.Option(metavar="ABS", help="Let numbers differ by this amount, such as 1e-12."),
    ] = None,
    python: PythonOption = None,
) -> None:
    """Find out whether command B is really faster than command A.

    Warms up, runs the two in turn, and gives the speed-up (A's time over B's) with
    a 99% interval, peak memory and counters. For example:

    pilab compare 'python code/serial_numpi.py 1e7' 'python code/chunked_numpi.py 1e7'

    Exits 1 if a command fails, the results differ, or --against finds a clear slow-down.
    """
    commands = checked(commands or [], 1 if save or against else 2)
    options = CompareOptions(
        same, same_file or (), tolerance, runs, budget, timeout, atol, chosen_python(python)
    )
    with showing_progress() as progress:
        if against:
            summary = compare_against(against, commands[0], save, options, progress)
        elif save:
            summary = compare_over_time(commands[0], save, None, options, progress)
        else:
            summary = compare_commands(commands[0], commands[1], options, progress)
    if as_json:
        print(json.dumps(summary.as_json(), indent=1))
    else:
        report.show(summary)
    raise typer.Exit(1 if against and summary.verdict == "slower" else 0)


def checked(commands: list[str], wanted: int) -> list[str]:
    example = "'python old.py' 'python new.py'" if wanted == 2 else "--save FILE 'python old.py'"
    advice = f"Put each whole command in quotes: pilab compare {example}"
    if option := next((text for text in commands if text.startswith("-")), None):
        raise UsageError(f"pilab compare has no option {option}; --help lists them.", advice)
    if len(commands) != wanted:
        needs = "Give two commands" if wanted == 2 else "With --save or --against give one command"
        raise UsageError(f"{needs}, not {counted(len(commands), 'argument')}.", advice)
    if not all(text.strip() for text in commands):
        raise UsageError("A command is empty.", advice)
    return commands
