"""pilab init"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from pilab.base.text import counted
from pilab.cli.terminal import say, shown
from pilab.learn.workspace import init_workspace

NAMED_AT_MOST = 8


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="New or existing.")] = Path("."),
) -> None:
    """Make a workspace, or bring one up to date. Your changes are never overwritten."""
    changes = init_workspace(folder)
    say(
        f"Workspace {folder.resolve()}: {counted(len(changes.added), 'file')} added, "
        f"{len(changes.updated)} updated."
    )
    if changes.kept:
        say(f"Left {counted(len(changes.kept), 'file')} as you changed them:")
        for name in changes.kept[:NAMED_AT_MOST]:
            say(f"  {name}")
        if changes.kept[NAMED_AT_MOST:]:
            say(f"  and {len(changes.kept) - NAMED_AT_MOST} more")
    place = shown(folder.resolve())
    first = "" if place == "." else f"cd {shlex.quote(place)}, then "
    say(f"Next: {first}read lessons/index.md")
