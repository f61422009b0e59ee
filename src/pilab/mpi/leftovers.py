"""Removes the shared memory that dead ranks leave, which would otherwise fill a Pi's RAM.

An MPI removes its files in /dev/shm only if every rank reaches MPI_Finalize. Run as a program,
this tidies the host that it runs on.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

SHARED_MEMORY = Path("/dev/shm")
PATTERNS = ("mpich_shm_*", "mpich_vci_*", "mpich_shar_*", "vader_segment.*", "sm_segment.*")
TRIES, PAUSE_SECONDS = 6, 0.05  # a killed rank takes a moment to let go of its memory


def remove_leftovers(seconds: float, folder: Path = SHARED_MEMORY) -> None:
    """Remove this user's MPI files of the last so many seconds, unless a process still has them."""
    files = _made_since(time.time() - seconds - 1, folder)
    for attempt in range(TRIES):
        if not files:
            return
        time.sleep(PAUSE_SECONDS if attempt else 0)
        held = _held(files)
        for file in files - held:
            file.unlink(missing_ok=True)
        files = held


def _made_since(moment: float, folder: Path) -> set[Path]:
    found = set()
    for pattern in PATTERNS:
        for file in folder.glob(pattern):
            with suppress(FileNotFoundError):
                if (status := file.lstat()).st_uid == os.getuid() and status.st_mtime >= moment:
                    found.add(file)
    return found


def _held(files: set[Path]) -> set[Path]:
    """Find the files in use. A rank opens a file before it maps it, so look in that order."""
    held = set()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            names = [_target(link) for link in (process / "fd").iterdir()]
            in_use = b"\n".join([*names, (process / "maps").read_bytes()])
            held |= {file for file in files if bytes(file) in in_use}
    return held


def _target(link: Path) -> bytes:
    try:
        return os.readlink(bytes(link))
    except OSError:
        return b""


if __name__ == "__main__":
    remove_leftovers(float(sys.argv[1]))
