"""What a hub needs of the machine, and what it would change there."""

import importlib.util
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.machine import free_memory, memory_limit, sudo_line
from pilab.base.storage import require_folder
from pilab.base.text import counted
from pilab.base.units import MEGABYTE
from pilab.classroom.client import is_address
from pilab.classroom.hub.seats import Seat, failure_as, stored_seats, with_new_seats
from pilab.course.overlay.compose import material_for

USUAL_SEATS = 30
START_SECONDS = 300  # thirty learners log in at once, perhaps on a Pi
HUB_MB = 250  # JupyterHub itself
SEAT_MB = 450  # a Jupyter server, a notebook's kernel, and the largest program of the core lessons
PACKAGES = ("jupyterhub", "jupyterlab")


@dataclass(frozen=True)
class HubPlan:
    folder: Path
    seats: list[Seat]
    class_place: str  # a shared folder, or a class server's join address
    free_mb: int
    course: Path | None = None  # None keeps the one that the hub had

    @property
    def seats_course(self) -> Path:
        """Where the seats read the course, since the instructor's own folder may be private."""
        return self.folder / "course"

    @property
    def instructors_course(self) -> Path:
        return self.folder / "whole-course"

    @property
    def cards(self) -> Path:
        return self.folder / "cards.html"

    @property
    def node_script(self) -> Path:
        return self.folder / "add-seats.sh"

    @property
    def private(self) -> Path:
        return self.folder / "private"

    @property
    def seats_allowed(self) -> int:
        return seats_allowed(self.free_mb)

    def changes(self) -> list[str]:
        """What starting would add to the machine, in sentences. A restart adds nothing."""
        changes = []
        if new := [seat for seat in self.seats if not seat.exists]:
            names = " to ".join(dict.fromkeys([new[0].user, new[-1].user]))
            changes.append(
                f"Add {counted(len(new), 'Unix user')} ({names}, numbered from {new[0].uid}). "
                f"A seat has a group, and a private home in {Path(new[0].home).parent}."
            )
        if not self.private.exists():
            changes.append(f"Keep the passwords and the hub's own files in {self.private}.")
        if not is_address(self.class_place) and not Path(self.class_place).exists():
            changes.append(f"Make {self.class_place}, where every user may leave a report.")
        return changes


def seats_allowed(free_mb: int) -> int:
    return max(0, (free_mb - HUB_MB) // SEAT_MB)


def plan_hub(
    folder: Path,
    count: int | None,
    prefix: str,
    homes: Path,
    class_place: str | None = None,
    course: Path | None = None,
) -> HubPlan:
    """Plan a hub. With no `count` it keeps its seats, or starts with as many of 30 as fit."""
    require_folder(folder)
    with material_for(course, folder):
        pass  # a fault in the course shows now, and not when a learner signs in
    folder, seats = folder.resolve(), stored_seats(folder)
    free_mb = min(memory_limit(), free_memory() or sys.maxsize) // MEGABYTE
    count = count or len(seats) or min(USUAL_SEATS, seats_allowed(free_mb))
    if not count:
        raise UsageError(
            f"{free_mb:,} MB of memory is free, and the hub with one seat needs about "
            f"{HUB_MB + SEAT_MB} MB.",
            "Use a larger machine, or try it anyway with --seats 1.",
        )
    place = class_place or str(folder / "class")
    place = place if is_address(place) else str(Path(place).resolve())
    return HubPlan(
        folder, with_new_seats(seats, count, prefix, homes.resolve()), place, free_mb, course
    )


def require_root(arguments: list[str]) -> None:
    """Raise unless this is root on Linux. `arguments` are those given to pilab."""
    if sys.platform != "linux":
        raise PilabError(
            "Browser seats need Linux.", "Run this on the head node, or in a Linux VM."
        )
    if os.geteuid():
        raise PilabError("Browser seats need root, to add users.", f"Run: {sudo_line(arguments)}")


def require_usable_install(plan: HubPlan) -> None:
    """Raise unless the hub's packages are here, and other users can reach what seats need."""
    if not all(map(importlib.util.find_spec, PACKAGES)):
        pip = f"{shlex.quote(sys.executable)} -m pip install"
        raise PilabError(
            "Browser seats are an extra that is not installed.",
            f"Run: {pip} jupyterhub jupyterlab\n"
            "With no internet, install from a bundle that was made with `pilab bundle --hub`.",
        )
    if why := failure_as("nobody", [sys.executable, "-Pc", "import pilab"]):
        raise PilabError(
            f"Other users cannot run this pilab ({sys.prefix}), so the seats could not.",
            "Install it where everyone may read, such as /opt/pilab: see docs/hub.md.",
            details=why,
        )
    shared = [] if is_address(plan.class_place) else [Path(plan.class_place)]
    for folder in [plan.folder, Path(plan.seats[-1].home).parent, *shared]:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        if failure_as("nobody", ["test", "-x", str(nearest)]):
            raise UsageError(
                f"Other users cannot enter {nearest}, so the seats could not.",
                "Name a folder outside your home, such as one in /srv.",
            )
