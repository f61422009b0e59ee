"""pilab profile: where a program spends its time."""

from pathlib import Path
from typing import Annotated

import typer

from pilab.base.errors import PilabError
from pilab.cli.host_options import Hostfile, Hosts
from pilab.cli.output_option import writing_to
from pilab.cli.python_option import PythonOption

# Everything after the script's name is the script's own, options included.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}


def command(
    script: Annotated[
        str, typer.Argument(metavar="SCRIPT", help="A script, a notebook or a command.")
    ],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGS...]", help="Passed to the script.")
    ] = None,
    ranks: Annotated[
        int | None,
        typer.Option(
            "--ranks", "-n", metavar="RANKS", help="Default: 1, or one for each slot of the hosts."
        ),
    ] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Count each line's hits. This slows Python code.")
    ] = False,
    sample: Annotated[
        bool, typer.Option("--sample", help="Only sample: the default, unless there is @profile.")
    ] = False,
    python: PythonOption = None,
    hosts: Hosts = None,
    hostfile: Hostfile = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="Each run gets a new folder here."),
    ] = Path("profiles"),
    module: Annotated[
        bool, typer.Option("-m", help="SCRIPT is a module or a package, as after `python -m`.")
    ] = False,
    include: Annotated[
        list[str] | None,
        typer.Option(
            "--include",
            metavar="PACKAGE",
            help="Also measure the lines of this installed package, or folder. May be repeated.",
        ),
    ] = None,
    memory: Annotated[
        bool, typer.Option("--memory", help="Also find each peak, and the lines that held memory.")
    ] = False,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout", metavar="SECONDS", help="End the job then, and show where it was stuck."
        ),
    ] = None,
    stored: Annotated[
        bool, typer.Option("--open", help="SCRIPT is an earlier run's folder: show it again.")
    ] = False,
) -> None:
    """Show which lines take a program's time and memory, on every rank and worker.

    The script needs no edit. Put pilab's options before it:
    `pilab profile -n 2 code/mpi_numpi.py 1e8`
    """
    from pilab.cli.profile.report import show_report
    from pilab.measure.profile.planning import plan
    from pilab.measure.profile.run import open_profile, run_profile
    from pilab.mpi.hosts import chosen_hosts

    if stored:
        show_report(open_profile(Path(script)))
        return
    nodes = chosen_hosts(hosts, hostfile)
    job = plan(
        script,
        arguments or [],
        ranks,
        nodes,
        sample,
        trace=trace,
        python=python,
        module=module,
        include=include or [],
        memory=memory,
    )
    with writing_to(output, "-o", "profiles"):
        summary = run_profile(job, nodes, output, timeout)
    show_report(summary)
    if summary.end.stopped_by == "interrupt":
        raise KeyboardInterrupt
    if summary.end.failure:
        raise PilabError(summary.end.failure)
