"""Root runs this on the head, to make each seat's home ready: python -m pilab.pis.enrol

One workspace is made and then copied, since making each would keep a Pi busy for minutes.
"""

import multiprocessing
import os
import shutil
import sys
import tempfile
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.classroom.hub.answers import copy_course
from pilab.classroom.hub.plan import HubPlan
from pilab.classroom.hub.seats import HUB_FOLDER, Seat, stored_seats
from pilab.classroom.hub.session import prepare, settle_in
from pilab.learn.workspace import init_workspace
from pilab.pis.places import COURSE, REPORTS

SEAT_SECONDS = 600
UNFINISHED = ".pilab-unfinished"


def enrol(plan: HubPlan) -> list[str]:
    """Returns the users whose homes could not be made ready."""
    copy_course(plan)
    failed = []
    with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
        model = Path(scratch, "pilab")
        init_workspace(model, plan.seats_course)
        _do("chmod", "-R", "a+rX", scratch)
        for seat in plan.seats:
            _make_home(seat)
            # Root writes nothing in a home, where a link could lead it anywhere.
            child = multiprocessing.get_context("fork").Process(
                target=_as_seat, args=(seat, model, plan), daemon=True
            )
            child.start()
            child.join(SEAT_SECONDS)
            if child.exitcode != 0:
                failed.append(seat.user)
    return failed


def _make_home(seat: Seat) -> None:
    Path(seat.home).mkdir(mode=0o700, exist_ok=True)
    os.chown(seat.home, seat.uid, seat.uid)


def _as_seat(seat: Seat, model: Path, plan: HubPlan) -> None:
    os.setgroups([])
    os.setgid(seat.uid)
    os.setuid(seat.uid)
    os.environ.update(HOME=seat.home, USER=seat.user, LOGNAME=seat.user)
    os.chdir(seat.home)
    try:
        _furnish(Path(seat.home), model, plan)
    except (PilabError, OSError) as error:
        sys.exit(f"{seat.user}: {error}")


def _furnish(home: Path, model: Path, plan: HubPlan) -> None:
    workspace, unfinished, key = home / "pilab", home / UNFINISHED, home / ".ssh/id_ed25519"
    for usual in Path("/etc/skel").iterdir():
        if usual.is_file() and not (home / usual.name).exists():
            shutil.copy(usual, home)
    if not key.exists():
        key.parent.mkdir(mode=0o700, exist_ok=True)
        _do("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    with key.with_name("authorized_keys").open("a+") as trusted:
        trusted.seek(0)
        if (public := key.with_suffix(".pub").read_text()) not in trusted.read():
            trusted.write(public)
    if not workspace.exists():
        unfinished.mkdir(exist_ok=True)
        _do("cp", "-RT", "--preserve=timestamps", model, unfinished / "copy")
        (unfinished / "copy").rename(workspace)
    if unfinished.exists():
        settle_in(workspace, plan.class_place, is_new=True)
        shutil.rmtree(unfinished)
    else:
        prepare(workspace, plan.class_place, plan.seats_course)


def _do(*command: str | Path) -> None:
    if not (finished := run(command, timeout=SEAT_SECONDS)).ok:
        raise PilabError(f"{command[0]} failed.", details=finished.stderr)


if __name__ == "__main__":
    try:
        seats = stored_seats(HUB_FOLDER)
        if users := enrol(HubPlan(HUB_FOLDER, seats, REPORTS, free_mb=0, course=Path(COURSE))):
            sys.exit(f"The homes of {', '.join(users)} are not ready.")
    except (PilabError, OSError) as error:
        sys.exit(str(error))
