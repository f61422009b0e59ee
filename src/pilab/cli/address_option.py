"""The option that sets the address which a server gives the room."""

from typing import Annotated

import typer

Address = Annotated[
    str | None,
    typer.Option(
        "--address",
        metavar="HOST[:PORT]",
        help="The address to show the room, if this machine's first one is not it.",
    ),
]
