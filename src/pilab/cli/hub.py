"""pilab hub"""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pilab.base.text import counted
from pilab.classroom.hub.seats import HUB_FOLDER, MAX_SEATS, PREFIX
from pilab.cli.address_option import Address
from pilab.cli.agreement import Yes, agree_to
from pilab.cli.course_option import Course
from pilab.cli.terminal import complain, say

if TYPE_CHECKING:
    from pilab.classroom.hub.plan import HubPlan


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="For the hub's own files; made if new.")
    ] = HUB_FOLDER,
    seats: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_SEATS, help="Default: 30, if memory allows."),
    ] = None,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="To serve on.")] = 8080,
    bind: Annotated[
        str, typer.Option(metavar="ADDRESS", help="To serve on; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    address: Address = None,
    class_place: Annotated[
        str | None,
        typer.Option("--class", metavar="DIR|URL", help="For seats to join. Default: DIR/class."),
    ] = None,
    prefix: Annotated[str, typer.Option(metavar="NAME", help="Of the users' names.")] = PREFIX,
    homes: Annotated[Path, typer.Option(metavar="DIR", help="For their homes.")] = Path("/home"),
    yes: Yes = False,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove the seats' users, and keep their work.")
    ] = False,
    course: Course = None,
) -> None:
    """Give each learner a seat in a browser, on this machine. It needs Linux and root."""
    from pilab.base.machine import sudo_line
    from pilab.classroom.client import is_address
    from pilab.classroom.hub.lifecycle import open_hub, removal_of, remove_hub
    from pilab.classroom.hub.plan import plan_hub, require_root, require_usable_install

    require_root(sys.argv[1:])
    if remove:
        agree_to("the machine", removal_of(folder), yes)
        remove_hub(folder)
        say("The seats are removed.")
        return
    plan = plan_hub(folder, seats, prefix, homes, class_place, course)
    require_usable_install(plan)
    show_memory(plan)
    agree_to("the machine", plan.changes(), yes)
    with suppress(KeyboardInterrupt), open_hub(plan, bind, port, address) as hub:
        say(f"\n{counted(len(plan.seats), 'seat')} at {hub.address.shown}", "bold")
        for sentence in hub.address.advice:
            say(sentence)
        say(f"Print the cards, with their passwords: {plan.cards}")
        if not is_address(plan.class_place):
            viewing = ["class", plan.class_place, "--serve"]
            if plan.instructors_course.exists():
                viewing += ["--course", str(plan.instructors_course)]
            # This gives pilab's whole path, since /opt/pilab is not on the instructor's PATH.
            say(f"See the class, and run votes: {sudo_line(viewing).removeprefix('sudo ')}")
        show_cluster(plan)
        if not hub.hides_answers:
            complain(
                "This system lets root mount nothing, so a seat can read the quiz's answers in "
                "pilab's own folder. For a quiz that counts, write your own: see docs/hub.md."
            )
        say("Serving. Ctrl-C stops it; work and passwords outlast a restart.")
        hub.serve()


def show_memory(plan: HubPlan) -> None:
    allowed = counted(plan.seats_allowed, "seat")
    say(f"{plan.free_mb:,} MB of memory is free: enough for {allowed} at work at once.")
    if len(plan.seats) > plan.seats_allowed:
        complain(f"With all {len(plan.seats)} at work it may run out. Let learners share in pairs.")


def show_cluster(plan: HubPlan) -> None:
    from pilab.classroom.hub.lifecycle import cluster_problem

    if (problem := cluster_problem(plan)) is None:
        say("No Slurm answers here, so the seats can use this machine only.")
    elif problem:
        complain(f"A seat could not run a job on the cluster:\n{problem}")
        complain(f"Each node needs the seats' homes, and their users: {plan.node_script}")
    else:
        say("A seat ran a job on the cluster.")
