"""The option by which a command is told the user's Python. Pass it to `chosen_python`."""

from typing import Annotated

import typer

PythonOption = Annotated[
    str | None,
    typer.Option(
        "--python",
        metavar="PATH",
        help="The Python to use, or its environment. Default: the active one, or else pilab's.",
    ),
]
