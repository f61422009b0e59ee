"""The two kinds of cell that the lessons' notebooks add: %%shell and %%save.

IPython's own %%bash will not do. It feeds the cell to the shell's standard input, where
mpirun swallows the lines that follow it, and it buries a failure under a Python traceback.
"""

import codecs
import os
import re
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO

from IPython.core.error import UsageError

from pilab.base.processes import GRACE_SECONDS, wait_for
from pilab.base.storage import replace_file, write_whole
from pilab.learn.notebook.pictures import saved_pictures, show_new_pictures
from pilab.mpi.jobs import running_ranks
from pilab.mpi.launch import launch_environment

# The kernel sets these for itself. They would put colour codes into files and pipes.
KERNEL_ONLY = {"FORCE_COLOR", "CLICOLOR_FORCE", "MPLBACKEND"}
CELL_SETTINGS = {"PYTHONUNBUFFERED": "1", "COLUMNS": "100"}
_SHELL_OPTIONS = re.compile(r"(?:\s*(?:(--may-fail)|--limit[ =]+(\d{1,6}))(?!\S))*\s*")


class CellStopped(Exception):
    """Stops Run All with a message, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Cells:
    """The magics of one kernel."""

    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.saved: dict[Path, bytes] = {}

    def shell(self, line: str, cell: str) -> None:
        """Run the cell in a new bash at the top of the workspace, and show the pictures it saves.

        A command that fails ends the cell, and stops Run All unless you give --may-fail.
        With --limit SECONDS, the cell is ended when it has run for that long.
        """
        options = _SHELL_OPTIONS.fullmatch(line)
        if not options:
            raise UsageError(
                "%%shell takes only --may-fail and --limit SECONDS. "
                "Put commands on the lines below it."
            )
        may_fail, limit = options.groups()
        before = saved_pictures(self.workspace)
        status = run_in_bash(["-e", "-c", cell], self.workspace, int(limit) if limit else None)
        show_new_pictures(self.workspace, before)
        if status is None:
            ending = (
                f"The cell was ended after {limit} s. If it is slow and not stuck, raise --limit."
            )
        else:
            ending = f"The cell stopped: a command ended with exit status {status}."
        if status != 0 and not may_fail:
            raise CellStopped(ending)
        if status != 0:
            print(f"(exit status {status})" if status else ending)

    def save(self, line: str, cell: str) -> None:
        """Save the cell as a file. If you changed that file elsewhere, a copy of it is kept."""
        name = line.strip()
        path, content = self.workspace / name, cell.encode()
        if path.is_dir():
            raise UsageError("%%save needs the name of a file, as in: %%save work/hello.py")
        if path.is_file() and path.read_bytes() == self.saved.get(path):
            write_whole(path.resolve(), content)  # The file holds only this cell's earlier text.
        elif copy := replace_file(path, content, self.workspace / "work" / "kept"):
            print(f"The earlier {name} is kept in {copy.relative_to(self.workspace)}")
        self.saved[path] = content
        print(f"Saved {name}")


def run_in_bash(arguments: list[str], folder: Path, limit: int | None = None) -> int | None:
    """Run bash, and leave nothing of it behind. Returns its exit status, or None at the limit."""
    inherited = launch_environment().items()
    environment = {name: value for name, value in inherited if name not in KERNEL_ONLY}
    try:
        with running_ranks(
            ["bash", *arguments],
            cwd=folder,
            env=environment | CELL_SETTINGS,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as child:
            # A job left in the background holds the pipe open, so wait for bash instead.
            relay = threading.Thread(target=_relay, args=[child.stdout], daemon=True)
            relay.start()
            waited = wait_for(child, limit)
    except KeyboardInterrupt:
        raise CellStopped("Interrupted. Everything that the cell started has ended.") from None
    relay.join(GRACE_SECONDS)
    return None if waited.timed_out else child.returncode


def _relay(pipe: IO[bytes]) -> None:
    """Pass output on as it comes, without waiting for the end of a line."""
    with pipe:
        chunks = iter(lambda: os.read(pipe.fileno(), 65_536), b"")
        for text in codecs.iterdecode(chunks, "utf-8", errors="replace"):
            sys.stdout.write(text)
