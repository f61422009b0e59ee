"""Child processes that never outlive their time limit or their parent."""

import errno
import math
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from pilab.base.errors import PilabError

Command = Sequence[str | Path]
Stream = IO[bytes] | int | None

GRACE_SECONDS = 2
KEPT_OUTPUT_BYTES = 2_000_000

# Each of these shell programs waits for its input to close. That happens when pilab dies, even
# of SIGKILL, and works on macOS as on Linux.
_END_GROUP = f"""
read group || exit
read until_closed
kill -s TERM -- "-$group"
sleep {GRACE_SECONDS}
kill -s KILL -- "-$group"
"""
_REMOVE_FOLDER = f"""
read until_closed
sleep {GRACE_SECONDS + 1}  # The children that write there are ended first.
rm -rf -- "$1"
"""


@dataclass(frozen=True)
class Finished:
    """How a command ended, and the last 2 MB that it printed on each stream."""

    returncode: int
    stdout: str
    stderr: str
    seconds: float
    timed_out: bool

    @property
    def ok(self) -> bool:
        return self.returncode == 0 and not self.timed_out


@dataclass(frozen=True)
class Waited:
    """How long `wait_for` waited, and why it stopped if the job had not ended."""

    seconds: float
    timed_out: bool = False
    gave_up: bool = False


def tool_environment() -> dict[str, str]:
    """This environment, with the tools installed beside this Python first on PATH."""
    path = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])
    return {**os.environ, "PATH": path}


def family(pid: int) -> list[psutil.Process]:
    """The process and all of its descendants."""
    try:
        parent = psutil.Process(pid)
        return [parent, *parent.children(recursive=True)]
    except psutil.Error:
        return []


def end(child: subprocess.Popen[bytes]) -> None:
    """End the child and all that it started. SIGTERM first lets mpirun end remote ranks."""
    if child.poll() is None:
        # Launchers put ranks in groups of their own, so note them while they can be traced.
        descendants = family(child.pid)[1:]
        _signal_group(child.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            child.wait(GRACE_SECONDS)
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
    _signal_group(child.pid, signal.SIGKILL)
    child.wait()


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


@contextmanager
def running(
    command: Command,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = None,
    stderr: Stream = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Run the command in a session of its own until the block is left or this process dies."""
    with watchdog(_END_GROUP) as pipe:
        try:
            child = subprocess.Popen(
                command,
                cwd=cwd,
                env=tool_environment() if env is None else env,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise PilabError(
                f"Cannot start {command[0]}: {error.strerror}.",
                "Check its spelling, and that it is installed and on your PATH.",
            ) from error
        try:
            pipe.write(b"%d\n" % child.pid)
            yield child
        finally:
            end(child)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is removed when the block is left or this process dies."""
    folder = tempfile.TemporaryDirectory(prefix="pilab-")
    with watchdog(_REMOVE_FOLDER, folder.name), folder:
        yield Path(folder.name).resolve()


@contextmanager
def watchdog(program: str, *arguments: str) -> Iterator[IO[bytes]]:
    """Keep a shell program waiting during the block, and give the pipe to its input."""
    with subprocess.Popen(
        ["/bin/sh", "-c", program, "sh", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    ) as shell:
        try:
            assert shell.stdin
            yield shell.stdin
        finally:
            shell.kill()


def run(
    command: Command,
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Run the command to its end or to the time limit, with no input, and keep its output."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        with running(command, cwd=cwd, env=env, stdout=stdout, stderr=stderr) as child:
            waited = wait_for(child, timeout)
        outputs = tail(stdout), tail(stderr)
        return Finished(child.returncode, *outputs, waited.seconds, waited.timed_out)


def wait_for(
    job: subprocess.Popen[bytes] | Callable[[float], object],
    timeout: float | None,
    give_up: Callable[[], object] = lambda: False,
    every: float = 0.05,
) -> Waited:
    """Wait until a job ends, its time is up, or `give_up`, called at intervals, returns true.

    `job` is the child, or a function that waits at most so many seconds and says whether the job
    has ended. Leaving the `running` block then ends whatever is still there.
    """
    has_ended = _end_of(job) if isinstance(job, subprocess.Popen) else job
    started = time.perf_counter()
    deadline = math.inf if timeout is None else started + timeout
    while not has_ended(max(0, min(every, deadline - time.perf_counter()))):
        now = time.perf_counter()
        if now >= deadline or give_up():
            return Waited(now - started, timed_out=now >= deadline, gave_up=now < deadline)
    return Waited(time.perf_counter() - started)


def _end_of(child: subprocess.Popen[bytes]) -> Callable[[float], bool]:
    """A thread waits, because `wait(timeout)` polls, which would blur the time by up to 50 ms."""
    ended = threading.Event()

    def wait() -> None:
        child.wait()
        ended.set()

    threading.Thread(target=wait, daemon=True).start()
    return ended.wait


def tail(file: IO[bytes]) -> str:
    """The end of a file that a child wrote to, as text."""
    require_room(file)
    file.seek(max(0, file.seek(0, os.SEEK_END) - KEPT_OUTPUT_BYTES))
    return file.read().decode(errors="replace")


def require_room(place: IO[bytes] | Path) -> None:
    """Raise if the disk of a file or folder is full, since a child that wrote there lost output."""
    disk = os.statvfs(place if isinstance(place, Path) else place.fileno())
    free = disk.f_bfree if os.geteuid() == 0 else disk.f_bavail  # Root has a reserve.
    if disk.f_blocks and not free:
        name = place if isinstance(place, Path) else place.name
        # A temporary file has only a number for a name.
        where = tempfile.gettempdir() if isinstance(name, int) else str(name)
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), where)
