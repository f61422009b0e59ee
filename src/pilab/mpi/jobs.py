"""Runs a command that starts ranks, and leaves nothing of them behind, however they end."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from pilab.base.errors import PilabError
from pilab.base.processes import Command, Finished, Stream, family, require_room, run, running
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.base.text import last_lines
from pilab.mpi import leftovers
from pilab.mpi.hosts import Host, allocated_hosts
from pilab.mpi.launch import find_launcher, launch_environment
from pilab.mpi.remote import LOGINS_AT_ONCE, is_here, run_on

TIDY_SECONDS = 30  # for a busy or paced host. ssh gives up much sooner on one that is down
_LOOK = """import os, sys
for folder in sys.argv[1:]: os.path.isdir(folder) or sys.exit(f'it does not see {folder}.')"""


def run_ranks(
    command: Command,
    hosts: Sequence[Host] | None = None,
    *,
    timeout: float,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Run a launcher's command as `run` does, in `launch_environment` unless given another.

    `hosts` are those given to `launch_command`. Leave them out if the ranks stay on this machine.
    """
    started, finished = time.monotonic(), None
    try:
        finished = run(command, timeout=timeout, cwd=cwd, env=env or launch_environment())
        return finished
    finally:
        _tidy(hosts, time.monotonic() - started, ended_well=bool(finished and finished.ok))


@contextmanager
def running_ranks(
    command: Command,
    hosts: Sequence[Host] | None = None,
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    stdin: Stream = subprocess.DEVNULL,
    stdout: Stream = None,
    stderr: Stream = None,
) -> Iterator[subprocess.Popen[bytes]]:
    """Keep a launcher running as `running` does, with `hosts` and `env` as in `run_ranks`."""
    started, child = time.monotonic(), None
    env = env or launch_environment()
    try:
        with running(command, cwd=cwd, env=env, stdin=stdin, stdout=stdout, stderr=stderr) as child:
            yield child
    finally:
        if child:
            _tidy(hosts, time.monotonic() - started, ended_well=child.returncode == 0)


def _tidy(hosts: Sequence[Host] | None, seconds: float, ended_well: bool) -> None:
    if ended_well:
        return
    leftovers.remove_leftovers(seconds)
    used = [] if hosts is None else hosts or allocated_hosts()
    program = [sys.executable, "-Pm", leftovers.__name__, str(seconds + TIDY_SECONDS)]
    with ThreadPoolExecutor(LOGINS_AT_ONCE) as pool:
        for host in used:
            if not is_here(host.name):
                pool.submit(run_on, host, program, TIDY_SECONDS)


def require_shared(folder: Path, hosts: Sequence[Host], python: Python = OWN_PYTHON) -> None:
    """Check each host first: MPICH waits for ever for a rank that ends before it starts MPI."""
    used = hosts or allocated_hosts()
    look = [python.path, "-Ic", _LOOK, str(folder), str(Path(__file__).parent)]
    with ThreadPoolExecutor(LOGINS_AT_ONCE) as pool:
        answers = list(pool.map(lambda host: run_on(host, look, timeout=120), used))
    for host, answer in zip(used, answers, strict=True):
        if not answer.ok:
            raise PilabError(
                f"{host.name} cannot take part: {last_lines(answer.stderr, 1) or 'no answer'}",
                "Every host needs this Python and this folder, at the same paths. "
                "`pilab doctor` with the same hosts tells you more.",
            )


def require_room_for_mpi() -> None:
    """MPI keeps files of its own in these folders, and does not say so when one is full."""
    for folder in (Path(os.environ.get("TMPDIR") or "/tmp"), Path("/dev/shm")):
        if folder.is_dir():
            require_room(folder)


def killed_by(status: int) -> str:
    """Explain a negative status. With no launcher and no shell, nothing else has done so."""
    causes = {
        -signal.SIGKILL: "It was killed, most often for lack of memory.",
        -signal.SIGSEGV: "It crashed in compiled code (a segmentation fault).",
    }
    return causes.get(status, "")


def end_quietly(child: subprocess.Popen[bytes], python: Python = OWN_PYTHON) -> None:
    """Kill MPICH's launcher, which on SIGTERM would print BAD TERMINATION above the report."""
    if find_launcher(python=python).family == "mpich":
        for process in family(child.pid):
            with suppress(psutil.Error):
                process.kill()
