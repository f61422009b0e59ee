"""Seats as Unix users: choosing, storing, making and removing them. It needs no Jupyter."""

import grp
import itertools
import os
import pwd
import re
import secrets
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.base.records import Format
from pilab.base.storage import digest, make_private_folder
from pilab.base.text import last_lines
from pilab.classroom.keys import CODE_LETTERS

HUB_FOLDER = Path("/var/lib/pilab-hub")
PREFIX = "seat"
MAX_SEATS = 200
FIRST_UID = 21_001  # far above those that a node hands out, so that it is free there too
SKELETON = Path("/etc/skel")
TEMPORARY = (Path("/tmp"), Path("/var/tmp"), Path("/dev/shm"))
MARK = "pilab card "
SYSTEM_TOOLS = "/usr/sbin:/sbin:/usr/bin:/bin"


@dataclass(frozen=True)
class Seat:
    user: str
    uid: int
    home: str
    password: str  # The Unix account gets it only from `pilab pis`. The hub checks it itself.

    @property
    def mark(self) -> str:
        """The account's comment. It tells one class's seat from the next's, which has its name."""
        return MARK + digest(self.password.encode())[:6]

    @property
    def exists(self) -> bool:
        """Whether the user has been made. Raises if somebody else's account has its name."""
        try:
            account = pwd.getpwnam(self.user)
        except KeyError:
            return False
        if (account.pw_uid, account.pw_dir) != (self.uid, self.home):
            raise UsageError(
                f"This machine has a user {self.user} who is not a seat of this hub.",
                "Choose other names with --prefix.",
            )
        if account.pw_gecos.startswith(MARK) and account.pw_gecos != self.mark:
            raise UsageError(
                f"The seat {self.user} now belongs to another class, so this hub's folder is old.",
                "Name the folder that the hub was last started with.",
            )
        return True

    def commands(self, *options: str) -> list[list[str]]:
        """The commands that make the seat's group and its user."""
        number = str(self.uid)
        user = ["--uid", number, "--gid", number, "--home-dir", self.home, "--shell", "/bin/bash"]
        return [["groupadd", "--gid", number, self.user], ["useradd", *user, *options, self.user]]


@dataclass(frozen=True)
class StoredSeats:
    seats: list[Seat]


SEATS_FORMAT = Format("hub", StoredSeats)
SEATS_FILE = "private/seats.json"


def stored_seats(folder: Path) -> list[Seat]:
    path = folder / SEATS_FILE
    return SEATS_FORMAT.read(path).seats if path.exists() else []


def store_seats(folder: Path, seats: list[Seat]) -> None:
    SEATS_FORMAT.write(folder / SEATS_FILE, StoredSeats(seats), private=True)


def with_new_seats(seats: list[Seat], count: int, prefix: str, homes: Path) -> list[Seat]:
    """The seats, and as many more as make `count`. Nothing is changed on the machine."""
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,23}", prefix):
        raise UsageError(f"'{prefix}' cannot begin a user's name.", "Use a few small letters.")
    taken = {user.pw_uid for user in pwd.getpwall()} | {group.gr_gid for group in grp.getgrall()}
    new = more_seats(seats, count, prefix, homes, taken)
    for seat in new:
        if not seat.exists and Path(seat.home).exists():
            raise UsageError(f"{seat.home} is in the way.", "Move it, or use another --prefix.")
    return [*seats, *new]


def more_seats(
    seats: list[Seat], count: int, prefix: str, homes: Path, taken: set[int]
) -> list[Seat]:
    """The seats that bring these up to `count`, with user numbers that are not `taken`."""
    taken = taken | {seat.uid for seat in seats}
    free = (uid for uid in itertools.count(FIRST_UID) if uid not in taken)
    names = [f"{prefix}{number:02}" for number in range(len(seats) + 1, count + 1)]
    return [Seat(name, next(free), str(homes / name), _password()) for name in names]


def _password() -> str:
    groups = ("".join(secrets.choice(CODE_LETTERS) for _ in range(4)) for _ in range(3))
    return "-".join(groups)


def make_user(seat: Seat) -> None:
    """The user comes last, so that a seat which exists is whole, wherever a run was killed."""
    home = Path(seat.home)
    home.parent.mkdir(parents=True, exist_ok=True)
    make_private_folder(home)
    if SKELETON.is_dir() and not any(home.iterdir()):
        _administer(["cp", "-rT", str(SKELETON), seat.home])
    _administer(["chown", "-hR", "--from=0", f"{seat.uid}:{seat.uid}", seat.home])
    group, user = seat.commands("--no-create-home", "--comment", seat.mark)
    if seat.user not in {each.gr_name for each in grp.getgrall()}:  # left by a run that failed
        _administer(group)
    _administer(user)


def remove_user(seat: Seat, kept: Path) -> None:
    """Remove the user, and move its files into `kept`: the next class gets the same numbers."""
    if seat.exists:
        for path in _temporary_files(seat):
            _keep(path, kept / f"{seat.user}.temporary")
        _administer(["userdel", seat.user])
    if seat.user in {each.gr_name for each in grp.getgrall() if each.gr_gid == seat.uid}:
        _administer(["groupdel", seat.user])
    if Path(seat.home).exists():
        _keep(Path(seat.home), kept)


def _temporary_files(seat: Seat) -> Iterator[Path]:
    for path in itertools.chain.from_iterable(folder.glob("*") for folder in TEMPORARY):
        with suppress(FileNotFoundError):  # Other users' files come and go.
            if path.lstat().st_uid == seat.uid and path != Path(seat.home):
                yield path


def _keep(path: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copies = (folder / f"{path.name[:50]}.{number}" for number in itertools.count(1))
    _administer(["mv", str(path), str(next(c for c in copies if not os.path.lexists(c)))])


def node_script(seats: list[Seat], *options: str) -> str:
    """A script that gives a node the same users. Their homes are the head's, shared over NFS."""
    lines = ["#!/bin/sh", "# Run as root on each compute node.", "set -e"]
    for seat in seats:
        group, user = map(shlex.join, seat.commands("--no-create-home", *options))
        lines.append(f"grep -q '^{seat.user}:' /etc/group || {group}")
        lines.append(f"grep -q '^{seat.user}:' /etc/passwd || {user}")
    return "\n".join(lines) + "\n"


def give_to_instructor(path: Path) -> None:
    """Make the user who called sudo, or else root, the owner of the file or folder."""
    os.chown(path, int(os.environ.get("SUDO_UID", "0")), -1, follow_symlinks=False)


def failure_as(user: str, command: list[str], cwd: Path = Path("/")) -> str:
    """Run the command as that user. Returns what it says if it fails, and "" if it works."""
    group = pwd.getpwnam(user).pw_gid
    become = ["setpriv", f"--reuid={user}", f"--regid={group}", "--clear-groups"]
    finished = run([*become, *command], timeout=120, cwd=cwd)
    return "" if finished.ok else last_lines(finished.stderr, 3) or "It failed."


def _administer(command: list[str]) -> None:
    program = shutil.which(command[0], path=SYSTEM_TOOLS) or command[0]
    if not (finished := run([program, *command[1:]], timeout=600)).ok:
        raise PilabError(
            f"`{shlex.join(command)}` failed.",
            "Fix what it says, and run the same command again: it goes on from where it stopped.",
            details=last_lines(finished.stderr),
        )
