"""pilab hand"""

import sys
from typing import Annotated

import typer

from pilab.base.text import counted
from pilab.classroom.membership import join
from pilab.classroom.voting import Voter
from pilab.cli.terminal import say
from pilab.cli.updates import current_workspace
from pilab.cli.verdicts import report_to_class


def command(
    down: Annotated[bool, typer.Option("--down", help="Lower it again.")] = False,
    seat: Annotated[
        str | None, typer.Option(help="Where you sit, such as 'Row 2, left'. It is remembered.")
    ] = None,
) -> None:
    """Raise your hand: your instructor sees that you would like help, and where you sit."""
    workspace = current_workspace()
    voter = Voter(workspace)
    if not (down or seat or voter.membership.seat) and sys.stdin.isatty():
        seat = typer.prompt("Where do you sit (such as Row 2, left)")
    if seat:
        join(workspace, voter.membership.place, seat=seat)
        report_to_class(workspace)
        voter = Voter(workspace)
    waiting = voter.set_hand(up=not down)
    if down:
        say("Your hand is down.")
        return
    say(f"Your hand is up ({counted(waiting, 'hand')} in all). To lower it: pilab hand --down")
    if voter.membership.seat:
        say(f"Your instructor will look for you at: {voter.membership.seat}")
    else:
        say("Tell your instructor where you sit: pilab hand --seat 'Row 2, left'")
