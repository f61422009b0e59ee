"""Runs one copy of a program until it loads MPI or ends, and prints which of these happened.

Linux's loader lists every library that any of the program's processes loads, in any language.
A Python program also lists its import of mpi4py, which is all that can be seen on macOS.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pilab.inside.imports import around_import
from pilab.inside.program import run_guarded

WATCHING = "pilab: watching for MPI"
LOADED = "pilab: MPI was loaded"
_MPI = re.compile(rb"file=(\S*/)?lib(mpi|pmi)\w*\.|^mpi4py$", re.MULTILINE)


def watch(*command: str) -> None:
    """Run the command. Print WATCHING if its loading can be seen, and LOADED if it loads MPI."""
    with tempfile.TemporaryDirectory(prefix="pilab-") as folder:
        env = {**os.environ, "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": f"{folder}/loaded"}
        # MPICH's launcher gives each rank an open socket, which the program must inherit.
        with subprocess.Popen(command, env=env, close_fds=False) as program:
            read: dict[Path, int] = {}
            running = True
            while running:
                time.sleep(0.02)
                running, was_watching = program.poll() is None, bool(read)
                news = [_new_lines(log, read) for log in Path(folder).iterdir()]
                if read and not was_watching:
                    print(WATCHING, flush=True)
                if any(map(_MPI.search, news)):
                    # pilab kills the whole job when it reads this line, so tidy up first.
                    shutil.rmtree(folder, ignore_errors=True)
                    print(LOADED, flush=True)
                    break
    sys.exit(program.returncode)


def _new_lines(log: Path, read: dict[Path, int]) -> bytes:
    start = read.setdefault(log, 0)
    with log.open("rb") as file:
        file.seek(start)
        lines, end, _ = file.read().rpartition(b"\n")
    read[log] += len(lines + end)
    return lines


def run_listing_mpi4py(*words: str) -> None:
    """Run a Python program under `watch`, and add mpi4py to the loader's list if it is imported."""
    log = Path(f"{os.environ['LD_DEBUG_OUTPUT']}.python")
    log.touch()

    def note() -> None:
        log.write_text("mpi4py\n")

    around_import("mpi4py.MPI", lambda _, load: load(), before=note)
    run_guarded(*words)
