"""A class's folder: making it, keeping it to one server, and putting an earlier class away."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.storage import locked, make_private_folder
from pilab.classroom.people import NUMBERS_FILE

ADDRESS_FILE = ".server-address"
PRIVATE = ".server"
KEYS_FILE = "keys.json"
ROOM_FILE = "room.json"
LONG_GAP_SECONDS = 8 * 3600  # After so long with no report or vote, the class has gone home.


def open_class(folder: Path) -> None:
    """Make the folder if it is new: anyone may add a file, and change only their own."""
    if folder.is_dir():
        return
    if folder.exists():
        raise UsageError(f"{folder} is a file.", "Name the class's shared folder.")
    folder.mkdir(parents=True)
    folder.chmod(0o1777)


def private_folder(folder: Path) -> Path:
    """Where the keys and votes are. Learners may write in the class folder, but not read here."""
    private = folder / PRIVATE
    if os.path.lexists(private) and private.lstat().st_uid != os.geteuid():
        raise UsageError(
            f"{private} belongs to another user.",
            "Run this as the user who serves the class, or name a new class folder.",
        )
    return private


@contextmanager
def sole_use_of(folder: Path) -> Iterator[Callable[[], None]]:
    """Keep every other server out of the folder, since each would overwrite the other's votes.

    This gives a function that raises if the folder has since been moved or deleted. Writing then
    would split the class's records between two folders, or overwrite those of a new class.
    """
    private = private_folder(folder)
    make_private_folder(private)
    where = ""
    with suppress(OSError):
        where = f", at {(folder / ADDRESS_FILE).read_text(encoding='utf-8')}"
    taken = UsageError(
        f"A class server is already running on {folder}{where}.",
        "Use that one, or stop it first with Ctrl-C in its terminal.",
    )
    lock = private / "lock"
    with locked(lock, taken):
        held = lock.stat()

        def require_in_place() -> None:
            if not (lock.exists() and os.path.samestat(held, lock.stat())):
                raise PilabError(
                    "The class's folder has been moved or deleted, so nothing can be stored.",
                    "The instructor must move it back, or start the server again on its new name.",
                )

        yield require_in_place


def last_used(folder: Path) -> float | None:
    """When a report or a vote last arrived, in seconds since 1970. None if none has."""
    paths = [*report_files(folder), folder / PRIVATE / ROOM_FILE]
    return max((path.lstat().st_mtime for path in paths if os.path.lexists(path)), default=None)


def start_new_class(folder: Path) -> Path | None:
    """Move the records and the keys into a class folder of their own, and return that."""
    with sole_use_of(folder):
        if (used := last_used(folder)) is None:
            return None
        reports = report_files(folder)
        if os.geteuid() not in (0, folder.stat().st_uid):
            raise UsageError(
                f"{folder} belongs to another user, so you cannot move its reports.",
                "Name a new class folder.",
            )
        earlier = folder / PRIVATE / "earlier"
        earlier.mkdir(exist_ok=True)
        day = time.strftime("%Y-%m-%d-", time.localtime(used))
        kept = Path(tempfile.mkdtemp(prefix=day, dir=earlier))
        (kept / PRIVATE).mkdir()
        others = [NUMBERS_FILE, f"{PRIVATE}/{ROOM_FILE}", f"{PRIVATE}/{KEYS_FILE}"]
        for name in [*(path.name for path in reports), *others]:
            with suppress(FileNotFoundError):
                (folder / name).rename(kept / name)
    return kept


def report_files(folder: Path) -> list[Path]:
    """The files that are named after a learner's id. Any other file is the instructor's own."""
    return list(folder.glob(f"{'[0-9a-f]' * 32}.json"))
