"""pilab pis"""

from __future__ import annotations

import getpass
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pilab.base.errors import UsageError
from pilab.base.text import counted
from pilab.cli.agreement import Yes, agree_to, show_changes
from pilab.cli.course_option import Course
from pilab.cli.progress import showing_progress
from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import as_typed, complain, say

if TYPE_CHECKING:
    from pilab.pis.engine import Engine
    from pilab.pis.setup import SetupPlan
    from pilab.pis.upkeep import PiStatus

File = Annotated[Path, typer.Argument(metavar="FILE", help="The file that describes the cluster.")]


def command() -> None:
    """Turn a box of Raspberry Pis into a cluster for a class: new, card, then setup."""


def new(
    file: File,
    nodes: Annotated[int, typer.Option(metavar="N", help="How many Pis, besides the head.")] = 3,
    learners: Annotated[int, typer.Option(metavar="N", help="How many accounts.")] = 30,
    browser_seats: Annotated[
        bool, typer.Option("--browser-seats", help="Let learners work in a browser too.")
    ] = False,
    course: Course = None,
) -> None:
    """Write a short file that describes the cluster: names, addresses, accounts, the course."""
    from pilab.pis.description import write_description

    cluster = write_description(file, nodes, learners, browser_seats, course)
    say(f"Wrote {file}. Read it, and change what you like.")
    say("Next, write Raspberry Pi OS Lite (64-bit) to a card for each of its Pis, and run:")
    for pi in cluster.pis:
        say(f"    pilab pis card {shlex.quote(str(file))} {pi.name} FOLDER")


def card(
    file: File,
    name: Annotated[str, typer.Argument(metavar="NAME", help="The Pi that will get this card.")],
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="The card's boot partition, called bootfs.")
    ],
) -> None:
    """Put a Pi's name, its address and your public key on a card that the Imager has written."""
    from pilab.pis.connection import require_extra
    from pilab.pis.description import read_description

    cluster = read_description(file)
    require_extra()
    from pilab.pis.card import KEPT, write_card

    written = write_card(cluster, name, folder)
    say(f"This card is now {written.pi.name}, at {written.pi.address}. Eject it, and label it.")
    if written.kept:
        say(f"The files that it had are kept in {folder / KEPT}.")
    if written.pi == cluster.head and not written.has_wifi:
        say("It has no Wi-Fi settings, so laptops will reach it only through the switch.")
    say(f"When every Pi is on: pilab pis setup {shlex.quote(str(file))}")


def setup(
    file: File,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
    yes: Yes = False,
) -> None:
    """Set up every Pi, and try the cluster as a learner. Run it again after any change."""
    from pilab.pis.connection import connected, sole_charge_of
    from pilab.pis.description import read_description
    from pilab.pis.plan import changes
    from pilab.pis.setup import material_for_pis, plan_setup

    cluster = read_description(file)
    material = material_for_pis(cluster)
    say("Looking at each Pi.")
    with sole_charge_of(cluster), connected(cluster, ask_password) as engine:
        plan = plan_setup(engine, material)
        show_faults(engine)
        show_what_stays(plan)
        if not plan.rounds:
            say("Nothing needs to change.")
        if dry_run:
            show_changes("the Pis", changes(plan.rounds))
            raise typer.Exit(1 if engine.faults else 0)
        agree_to("the Pis", changes(plan.rounds), yes)
        finish(engine, plan)


def show_what_stays(plan: SetupPlan) -> None:
    from pilab.classroom.hub.plan import seats_allowed

    found, cluster = plan.found, plan.found.cluster
    if found.has_own_slurm:
        say("The cluster's own Slurm settings stay as they are.")
    if found.head.exports:
        say("The cluster's own NFS settings stay as they are.")
    allowed = seats_allowed(found.head.hardware.mebibytes)
    if cluster.browser_seats and allowed < len(found.seats):
        complain(
            f"The head's memory is enough for {counted(allowed, 'browser seat')} at work at once. "
            "Let the others use ssh, or share in pairs."
        )


def finish(engine: Engine, plan: SetupPlan) -> None:
    from pilab.base.progress import Step
    from pilab.pis.setup import ask_doctor, print_cards, set_up
    from pilab.pis.upkeep import instructors_page, read_class_keys

    with showing_progress(in_logs=True) as progress:
        set_up(engine, plan, progress)
        cards = print_cards(plan.found)
        progress(Step(f"Asking the doctor, as {plan.found.seats[-1].user}"))
        doctor = ask_doctor(engine, plan.found)
    say(f"\n{doctor.stdout}\n")
    say(f"Print the learners' cards, with their passwords: {as_typed(cards)}")
    say(
        f"See the class, and run votes: {instructors_page(engine.cluster, read_class_keys(engine))}"
    )
    if engine.faults:
        complain(f"\n{counted(len(engine.faults), 'node')} could not be set up:")
        show_faults(engine)
    raise typer.Exit(0 if doctor.ok and not engine.faults else 1)


def status(file: File) -> None:
    """Show which Pis are up, hot or short of power. Exits 1 if one needs you."""
    from pilab.pis.connection import connected
    from pilab.pis.description import read_description
    from pilab.pis.places import CLASS_KEYS
    from pilab.pis.upkeep import instructors_page, statuses

    cluster = read_description(file)
    with connected(cluster, ask_password) as engine:
        found = statuses(engine)
    headings = ["Pi", "Address", "State", "Slurm", "Heat", "Power", "Free on card"]
    show_table(headings, [TableRow(cells_of(each)) for each in found], left=range(4))
    for each in found:
        for problem in each.problems:
            say(f"\n{each.pi.name}: {problem.cause}", "red" if problem.level == "failure" else None)
            say(f"  Fix: {problem.fix}")
    if (head := found[0].survey) and CLASS_KEYS in head.files:
        say(f"\nSee the class, and run votes: {instructors_page(cluster, head.files[CLASS_KEYS])}")
    failed = any(problem.level == "failure" for each in found for problem in each.problems)
    raise typer.Exit(1 if failed else 0)


def cells_of(status: PiStatus) -> list[str]:
    from pilab.base.sensors import SINCE_BOOT, UNDER_VOLTAGE
    from pilab.cluster.doctor.checks import size

    named = [status.pi.name, status.pi.address]
    if not status.survey:
        return [*named, "no answer", status.in_slurm, "", "", ""]
    readings, power = status.survey.readings, "unknown"
    if readings.throttled is not None:
        power = "was low" if readings.throttled >> SINCE_BOOT & UNDER_VOLTAGE else "good"
        power = "LOW" if readings.throttled & UNDER_VOLTAGE else power
    heat = "unknown" if readings.celsius is None else f"{readings.celsius:.0f} °C"
    return [*named, "up", status.in_slurm, heat, power, size(status.survey.free_bytes)]


def off(file: File, yes: Yes = False) -> None:
    """Shut every Pi down cleanly, the nodes first."""
    from pilab.pis.connection import connected
    from pilab.pis.description import read_description
    from pilab.pis.upkeep import switch_off

    with connected(read_description(file), ask_password) as engine:
        if names := ", ".join(pi.name for pi in engine.pis):
            agree_to("the Pis", [f"Shut down {names}, which ends every login and job."], yes)
        if stopping := ", ".join(pi.name for pi in switch_off(engine)):
            say(f"Shutting down: {stopping}. Cut the power once their green lights stay off.")
        show_faults(engine)
    raise typer.Exit(1 if engine.faults else 0)


def new_class(file: File, yes: Yes = False) -> None:
    """Keep the last class's work, and make fresh accounts and cards."""
    from pilab.pis.connection import connected, sole_charge_of
    from pilab.pis.description import read_description
    from pilab.pis.found import seats_on
    from pilab.pis.setup import material_for_pis, plan_setup
    from pilab.pis.upkeep import KEPT_HOMES, clear_class

    cluster = read_description(file)
    material = material_for_pis(cluster)
    say("Looking at each Pi.")
    with sole_charge_of(cluster), connected(cluster, ask_password) as engine:
        if not (seats := seats_on(plan_setup(engine, material).found.head)):
            raise UsageError("This cluster has no class.", f"Run: pilab pis setup {file}")
        show_faults(engine)
        changes = [
            f"End the logins and jobs of {seats[0].user} to {seats[-1].user}, and their passwords.",
            f"Move their homes, with all their work, to {KEPT_HOMES} on {cluster.head.name}.",
            "Put the class's reports and votes away, and keep them.",
            f"Make {counted(cluster.learners, 'fresh account')}, and whatever else `setup` would.",
        ]
        agree_to("the Pis", changes, yes)
        clear_class(engine, seats)
        finish(engine, plan_setup(engine, material))


def ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    return getpass.getpass("Your password on the Pis, for sudo: ")


def show_faults(engine: Engine) -> None:
    for pi in engine.cluster.pis:
        if pi in engine.faults:
            complain(f"{pi.name}: {engine.faults[pi]}")


SUBCOMMANDS = {
    "new": new,
    "card": card,
    "setup": setup,
    "status": status,
    "off": off,
    "new-class": new_class,
}
