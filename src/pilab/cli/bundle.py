"""pilab bundle"""

from pathlib import Path
from typing import Annotated

import typer

from pilab.cli.course_option import Course
from pilab.cli.terminal import say
from pilab.publish.bundle.targets import PLATFORMS, chosen_targets

PLATFORM_NAMES = ", ".join(f"`{each.name}` ({each.description})" for each in PLATFORMS)


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="New or existing.")],
    platforms: Annotated[
        list[str] | None,
        typer.Option(
            "--platform", metavar="NAME", help=f"{PLATFORM_NAMES}. Default: this machine's."
        ),
    ] = None,
    pythons: Annotated[
        list[str] | None,
        typer.Option(
            "--python",
            metavar="VERSION",
            help="Such as 3.12. Default: 3.11 and 3.13 for `--platform pi`, else this Python's.",
        ),
    ] = None,
    hub: Annotated[
        bool, typer.Option("--hub", help="Add what `pilab hub` needs, for the Linux machines.")
    ] = False,
    course: Course = None,
    instructor: Annotated[
        bool,
        typer.Option(
            "--instructor",
            help="Add the quiz and the instructor's guide. Do not hand this one out.",
        ),
    ] = False,
) -> None:
    """Gather the wheels, the site and an installer, for a room with no internet.

    Run it while online. Repeat either option, or the command, to serve several kinds of machine.
    """
    from pilab.cli.progress import showing_progress
    from pilab.publish.bundle.build import build_bundle

    targets = chosen_targets(platforms or [], pythons or [])
    with showing_progress(in_logs=True) as progress:
        packed = build_bundle(
            folder, targets, hub=hub, course=course, instructor=instructor, progress=progress
        )
    for each in packed:
        say(f"{each.target}: {each.wheel_count} wheels, {each.megabytes:.0f} MB, none missing.")
        if each.left_out:
            say(f"  No wheels there, so left out: {', '.join(each.left_out)}.", "yellow")
    say(f"\nCopy {folder} to the room. In that folder, on each machine: python3 install.py")
    if instructor:
        say("It holds the quiz's answers and the instructor's guide: do not hand it out.", "yellow")
    else:
        say(
            "It holds no quiz and no instructor's guide. If you will teach from a machine that "
            "lacks pilab, make a second bundle for it, with --instructor."
        )
