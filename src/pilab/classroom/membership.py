"""A learner's side of a class: joining it, and reporting to its shared folder or its server."""

import os
import subprocess
import sys
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import DamagedRecord, PilabError, UsageError
from pilab.base.records import Fields, Format
from pilab.classroom.client import Unreachable, ask, is_address
from pilab.classroom.courier import trouble_mark
from pilab.classroom.folder import ADDRESS_FILE, PRIVATE
from pilab.classroom.keys import learner_id
from pilab.classroom.origin import Origin, is_copy, origin_of
from pilab.classroom.people import checked_name, checked_seat
from pilab.classroom.reports import REPORT, Report
from pilab.learn.manifest import MEMBERSHIP_FILE, STATE
from pilab.learn.progress import ExerciseProgress, Progress

WAIT_SECONDS = 0.4


class CopiedWorkspace(UsageError):
    """The workspace is a copy, so what it sent would replace another learner's records."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"This workspace is a copy of the one that joined the class as {name}, "
            "so it sends the class nothing.",
            "Join under your own name: pilab init --name 'Your name'",
        )


@dataclass(frozen=True)
class Membership:
    place: str  # This is a shared folder, or a server's join address.
    id: str  # This names the report's file: on a shared account nothing else tells learners apart.
    secret: str  # This proves to a server who is asking.
    name: str
    seat: str
    origin: Origin
    left: bool

    @property
    def uses_server(self) -> bool:
        return is_address(self.place)

    def server_address(self) -> str:
        """Where to vote. A server that serves a shared folder leaves its address there."""
        if self.uses_server:
            return self.place
        try:
            return Path(self.place, ADDRESS_FILE).read_text(encoding="utf-8").strip()
        except FileNotFoundError as error:
            has_had_one = Path(self.place, PRIVATE).exists()  # Then it may only be restarting.
            kind = Unreachable if has_had_one else UsageError
            raise kind(
                "Votes and raised hands need a class server, and your class has none running.",
                "Your instructor starts it with `pilab class DIR --serve`.",
            ) from error


def _with_secret(fields: Fields) -> Fields:
    return {**fields, "secret": fields["id"]}


def _with_seat_and_origin(fields: Fields) -> Fields:
    origin = {"path": fields["workspace"]}
    return {**fields, "place": fields["folder"], "seat": "", "origin": origin, "left": False}


MEMBERSHIP = Format("class", Membership, [_with_secret, _with_seat_and_origin])


def membership_of(workspace: Path) -> Membership | None:
    """The class that the workspace is in. In a copy, this is the original's membership."""
    stored = _stored(workspace)
    return None if stored is None or stored.left else stored


def require_original(workspace: Path, membership: Membership) -> None:
    """Raise if the workspace is a copy. If it has only moved, remember where it is now."""
    if _is_copied(workspace, membership):
        raise CopiedWorkspace(membership.name)
    now = origin_of(workspace)
    if (now.path, now.inode) != (membership.origin.path, membership.origin.inode):
        with suppress(OSError):  # A read-only workspace can still vote.
            _store(workspace, replace(membership, origin=now))


def checked_class(place: str) -> Path | str:
    """A shared folder that can be written, or the join address of a server that answers."""
    if not is_address(place):
        return _checked_folder(Path(place))
    address = place.strip() if "://" in place else f"http://{place.strip()}"
    ask(address, "", "poll")
    return address


def join(
    workspace: Path, place: Path | str, name: str | None = None, seat: str | None = None
) -> Membership:
    """Join a shared folder or a join address. A name or a seat that is not given stays as it was.

    Joining again keeps the learner's row. A copy of their workspace gets a row of its own.
    """
    by_server = is_address(str(place))
    place = str(place if by_server else _checked_folder(Path(place)))
    try:
        earlier = _stored(workspace)
    except DamagedRecord:
        earlier = None
    if name is None:
        if earlier is None or earlier.left:
            raise UsageError("To join a class, give both: --class DIR --name 'Your name'")
        require_original(workspace, earlier)
        name = earlier.name
    name = checked_name(name)
    seat = None if seat is None else checked_seat(seat)
    if earlier and not _is_same_learner(workspace, earlier, name, seat):
        earlier = None
    if seat is None:
        seat = earlier.seat if earlier else ""
    # A secret that is also a file's name in a shared folder proves nothing to a server.
    if earlier and not (by_server and earlier.secret == earlier.id):
        learner, secret = earlier.id, earlier.secret
    else:
        secret = uuid.uuid4().hex
        learner = learner_id(secret)
    (workspace / STATE).mkdir(parents=True, exist_ok=True)
    membership = Membership(place, learner, secret, name, seat, origin_of(workspace), left=False)
    _store(workspace, membership)
    return membership


def leave(workspace: Path, progress: Progress) -> None:
    """Tell the class that this learner has gone, and stop reporting. Their row waits for them."""
    try:
        if membership := membership_of(workspace):
            gone = replace(membership, left=True)
            send_report(workspace, gone, progress)
            _store(workspace, replace(gone, origin=origin_of(workspace)))
    except (DamagedRecord, CopiedWorkspace):
        _membership_file(workspace).unlink()


def send_report(workspace: Path, membership: Membership, progress: Progress) -> bool:
    """Send the progress, and return False if the class refused it. A slow class is not waited for.

    Each report holds all of the progress, so the next one makes up for any that was lost.
    """
    require_original(workspace, membership)
    outgoing = workspace / STATE / "report.json"
    begun = {name: each for name, each in progress.exercises.items() if each != ExerciseProgress()}
    report = Report(membership.name, membership.seat, time.time(), begun, membership.left)
    REPORT.write(outgoing, report)
    by_server = membership.uses_server
    target = membership.place if by_server else Path(membership.place, f"{membership.id}.json")
    courier = subprocess.Popen(
        [sys.executable, "-Pm", "pilab.classroom.courier", outgoing, target],
        env={**os.environ, "PILAB_LEARNER": membership.secret if by_server else ""},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return courier.wait(WAIT_SECONDS) == 0
    except subprocess.TimeoutExpired:
        return not trouble_mark(outgoing, target).exists()


def _is_same_learner(workspace: Path, earlier: Membership, name: str, seat: str | None) -> bool:
    """Whether the one who is joining is the one who joined before.

    A workspace carried to another machine looks like a copy, so there the name decides.
    """
    same_name = name.casefold() == earlier.name.casefold()
    if not _is_copied(workspace, earlier):
        return same_name or not earlier.left
    same_seat = not earlier.seat or seat in (None, earlier.seat)
    return same_name and same_seat and not _original_remains(workspace, earlier)


def _is_copied(workspace: Path, membership: Membership) -> bool:
    remains = _original_remains(workspace, membership)
    return is_copy(membership.origin, origin_of(workspace), remains)


def _original_remains(workspace: Path, membership: Membership) -> bool:
    """Whether another folder, at the path where this membership was stored, still holds it."""
    path = membership.origin.path
    try:
        other = None if path.samefile(workspace) else _stored(path)
    except PermissionError:
        return True  # It is in another user's home.
    except (OSError, PilabError):
        return False
    return other is not None and other.id == membership.id


def _checked_folder(folder: Path) -> Path:
    if not folder.is_dir():
        raise UsageError(
            f"There is no class folder {folder}.",
            "Check the spelling with your instructor, who makes it with `pilab class DIR`.",
        )
    if not os.access(folder, os.W_OK | os.X_OK):
        raise UsageError(f"You may not write in {folder}.", "Its owner can `chmod 1777` it.")
    return folder.resolve()


def _membership_file(workspace: Path) -> Path:
    return workspace / MEMBERSHIP_FILE


def _stored(workspace: Path) -> Membership | None:
    try:
        return MEMBERSHIP.read(_membership_file(workspace))
    except (FileNotFoundError, NotADirectoryError):
        return None


def _store(workspace: Path, membership: Membership) -> None:
    MEMBERSHIP.write(_membership_file(workspace), membership, private=True)
