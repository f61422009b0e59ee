"""pilab verify: the MPI mistakes in a run of a script, and a picture of its messages."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pilab.cli.host_options import Hostfile, Hosts
from pilab.cli.output_option import writing_to
from pilab.cli.python_option import PythonOption

# Everything after the script's name is the script's own, options included.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}


def command(
    script: Annotated[str, typer.Argument(metavar="SCRIPT", help="The Python script to run.")],
    arguments: Annotated[
        list[str] | None, typer.Argument(metavar="[ARGS...]", help="Passed to the script.")
    ] = None,
    ranks: Annotated[
        int | None,
        typer.Option(
            "--ranks", "-n", metavar="RANKS", help="Default: 1, or one for each slot of the hosts."
        ),
    ] = None,
    hosts: Hosts = None,
    hostfile: Hostfile = None,
    python: PythonOption = None,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FOLDER", help="Each script's page goes in here."),
    ] = Path("verified"),
    module: Annotated[
        bool, typer.Option("-m", help="SCRIPT is a module or a package, as after `python -m`.")
    ] = False,
    timeout: Annotated[
        float | None,
        typer.Option(
            "--timeout", metavar="SECONDS", help="End a run then. A deadlock needs no limit."
        ),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print only the findings, as JSON, on standard output.")
    ] = False,
) -> None:
    """Find the MPI mistakes in a run, even those that give no error, and draw its messages.

    The script needs no edit. Put pilab's options before it:
    `pilab verify -n 2 code/mpi_numpi.py 1e6`
    """
    from pilab.base.pythons import chosen_python
    from pilab.cli.verify.report import announce, show_json, show_report
    from pilab.mpi.hosts import chosen_hosts
    from pilab.verify.run import verify

    with writing_to(output, "-o", "verified"):
        verified = verify(
            script,
            arguments or [],
            ranks,
            chosen_hosts(hosts, hostfile),
            module=module,
            python=chosen_python(python),
            timeout=timeout,
            output=output,
            prints_to=sys.stderr.fileno() if as_json else None,
            progress=announce,
        )
    if as_json:
        show_json(verified)
    else:
        show_report(verified)
    if verified.interrupted:
        raise KeyboardInterrupt
    if verified.has_error:
        raise typer.Exit(1)
