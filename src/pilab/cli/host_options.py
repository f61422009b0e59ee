"""The options by which a command is told its hosts. Pass both to `chosen_hosts`."""

from pathlib import Path
from typing import Annotated

import typer

Hosts = Annotated[
    str | None,
    typer.Option(
        "--hosts",
        metavar="A,B",
        help="Hosts to use, such as node01,node02:4. Default: this machine, or the Slurm job's.",
    ),
]
Hostfile = Annotated[
    Path | None,
    typer.Option(
        "--hostfile", metavar="FILE", help="A file of hosts, in Open MPI's or MPICH's syntax."
    ),
]
