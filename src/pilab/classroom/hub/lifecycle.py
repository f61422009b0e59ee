"""Makes a hub's seats, runs it, and takes the seats away again."""

import http.client
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import running, tail, wait_for
from pilab.base.storage import locked, make_private_folder, write_whole
from pilab.base.text import last_lines
from pilab.classroom.client import is_address
from pilab.classroom.folder import open_class
from pilab.classroom.hub.answers import copy_course, hide_installed_answers
from pilab.classroom.hub.cards import write_cards
from pilab.classroom.hub.plan import START_SECONDS, HubPlan
from pilab.classroom.hub.seats import (
    failure_as,
    give_to_instructor,
    make_user,
    node_script,
    remove_user,
    store_seats,
    stored_seats,
)
from pilab.classroom.server.listening import RoomAddress, allow_open_files, listening, room_address

OPEN_FILES = 16_384  # The proxy holds two for each notebook and each terminal of every seat.


@dataclass(frozen=True)
class RunningHub:
    address: RoomAddress
    hides_answers: bool
    log: Path
    process: subprocess.Popen[bytes]

    def serve(self) -> None:
        """Wait for Ctrl-C. Raises if the hub ends by itself."""
        self.process.wait()
        raise _failure("The hub has stopped.", self.log)


@contextmanager
def open_hub(plan: HubPlan, bind: str, port: int, shown: str | None) -> Iterator[RunningHub]:
    """Make what the plan lacks, and run the hub until the block is left."""
    with listening(bind, port) as listener:  # A port in use must stop us before any change.
        address, (bind, port) = room_address(listener, shown), listener.getsockname()[:2]
        with listening("127.0.0.1", 0) as spare:
            hub_port = spare.getsockname()[1]
    os.umask(0o022)
    plan.folder.mkdir(parents=True, exist_ok=True)
    make_private_folder(plan.private)
    settings = {
        "folder": str(plan.folder),
        "public_url": f"http://[{bind}]:{port}" if ":" in bind else f"http://{bind}:{port}",
        "hub_port": hub_port,
        "seat_arguments": [plan.class_place, str(plan.seats_course)],
    }
    jupyter = [sys.executable, "-Pm", "pilab.classroom.hub.jupyter", json.dumps(settings)]
    log = plan.private / "hub.log"
    with _only_user_of(plan.folder), log.open("wb") as output:
        _make_seats(plan)
        write_cards(plan.cards, plan.seats, address.shown)
        give_to_instructor(plan.cards)
        hides_answers = hide_installed_answers(plan)
        allow_open_files(OPEN_FILES)
        with running(jupyter, cwd=plan.private, stdout=output, stderr=output) as process:
            waited = wait_for(process, START_SECONDS, lambda: _answers(bind, port), every=0.2)
            if not waited.gave_up:
                raise _failure("The hub did not start.", log)
            yield RunningHub(address, hides_answers, log, process)


def _only_user_of(folder: Path) -> AbstractContextManager[None]:
    running_already = UsageError(
        f"The hub in {folder} is running.", "Stop it first, with Ctrl-C in its terminal."
    )
    return locked(folder / "private" / "lock", running_already)


def _answers(host: str, port: int) -> bool:
    with closing(http.client.HTTPConnection(host, port, timeout=5)) as connection:
        try:
            connection.request("GET", "/hub/health")
            return connection.getresponse().status == http.client.OK
        except (OSError, http.client.HTTPException):
            return False


def _failure(cause: str, log: Path) -> PilabError:
    with log.open("rb") as file:
        fix = f"Start it again: learners' work is safe in their homes. Its log is {log}."
        return PilabError(cause, fix, details=last_lines(tail(file), 6))


def _make_seats(plan: HubPlan) -> None:
    store_seats(plan.folder, plan.seats)  # first, so that a half-made seat is known as ours
    for seat in plan.seats:
        if not seat.exists:
            make_user(seat)
    if not is_address(plan.class_place):
        open_instructors_class(plan)
    copy_course(plan)
    write_whole(plan.node_script, node_script(plan.seats).encode())


def open_instructors_class(plan: HubPlan) -> None:
    """Make the class's folder the instructor's, since only its owner can start a new class."""
    place = Path(plan.class_place)
    is_ours = not place.exists() or (place.parent == plan.folder and place.stat().st_uid == 0)
    open_class(place)
    if is_ours:
        give_to_instructor(place)


def cluster_problem(plan: HubPlan) -> str | None:
    """Run a job as a seat. Returns what went wrong, "" if nothing did, or None with no Slurm."""
    if not shutil.which("srun"):
        return None
    seat = plan.seats[-1]
    if failure_as(seat.user, ["timeout", "5", "sinfo"]):
        return None
    job = ["sh", "-c", 'id "$0" && test -w "$1"', seat.user, seat.home]
    srun = ["srun", "--immediate=20", "--time=1", "--ntasks=1", *job]
    return failure_as(seat.user, srun, cwd=Path(seat.home))


def removal_of(folder: Path) -> list[str]:
    """What `remove_hub` would change, in sentences."""
    if not (seats := stored_seats(folder)):
        raise UsageError(
            f"{folder} has no seats.", "Name the folder that the hub was started with."
        )
    return [
        f"Remove the Unix users {', '.join(seat.user for seat in seats)}.",
        f"Move their homes and their temporary files to {folder / 'private' / 'kept'}.",
    ]


def remove_hub(folder: Path) -> None:
    make_private_folder(folder / "private")
    with _only_user_of(folder):
        seats = stored_seats(folder)
        _require_idle({seat.uid: seat.user for seat in seats if seat.exists})
        for seat in seats:
            remove_user(seat, folder / "private" / "kept")
        store_seats(folder, [])
    # Without these, a browser of the last class would still be signed in to a seat of the next.
    for name in ("jupyterhub.sqlite", "jupyterhub_cookie_secret"):
        (folder / "private" / name).unlink(missing_ok=True)
    (folder / "cards.html").unlink(missing_ok=True)


def _require_idle(users: dict[int, str]) -> None:
    """Raise if one of these users runs a program, since userdel would stop half way."""
    for process in psutil.process_iter(["uids", "name", "status"]):
        user = users.get(process.info["uids"].real)
        if user and process.info["status"] != psutil.STATUS_ZOMBIE:
            raise UsageError(
                f"{user} is still running {process.info['name']}, so no seat was removed.",
                f"Wait for it, or end it with: sudo kill {process.pid}",
            )
