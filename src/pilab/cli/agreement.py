"""Says what a command will change on a machine, and asks before it does."""

import sys
from typing import Annotated

import typer

from pilab.base.errors import UsageError
from pilab.cli.terminal import say

Yes = Annotated[bool, typer.Option("--yes", help="Make the changes without asking.")]


def show_changes(what: str, changes: list[str]) -> None:
    if changes:
        say(f"This will change {what}:", "bold")
    for change in changes:
        say(f"  - {change}")


def agree_to(what: str, changes: list[str], yes: bool) -> None:
    show_changes(what, changes)
    if changes and not (yes or (sys.stdin.isatty() and typer.confirm("Go ahead?"))):
        raise UsageError("Nothing was changed.", "To go ahead without being asked, add --yes.")
