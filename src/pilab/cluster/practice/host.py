"""One host of a practice cluster: a set of namespaces that lasts as long as a pipe is open."""

import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

import psutil

from pilab.base.errors import PilabError
from pilab.base.processes import Command, run, wait_for
from pilab.base.text import last_lines
from pilab.cluster.practice.needs import NOT_NEEDED_YET, ROOT_ENVIRONMENT

BOOT_SCRIPT = Path(__file__).with_name("boot.sh")
NAMESPACES = ["--net", "--uts", "--mount", "--ipc", "--pid"]
PATIENCE_SECONDS = 90


def as_root(command: Command) -> str:
    """Run one step of the set-up, and return what it prints."""
    finished = run(command, timeout=PATIENCE_SECONDS, cwd=Path("/"), env=ROOT_ENVIRONMENT)
    if not finished.ok:
        raise PilabError(
            f"The practice cluster could not start: `{' '.join(map(str, command))}` failed.",
            f"{_advice(finished.stderr)} {NOT_NEEDED_YET}",
            details=last_lines(finished.stderr),
        )
    return finished.stdout


def _advice(said: str) -> str:
    if "not permitted" in said or "ermission denied" in said:
        return (
            "Root is not allowed to make namespaces or mounts here. "
            "In a container, start it with --privileged."
        )
    return "Look up what it said, below, in docs/practice-cluster.md."


@dataclass
class PracticeHost:
    """A running host. `process` is its `unshare`, and `console` holds what that has printed."""

    name: str
    process: subprocess.Popen[bytes]
    console: IO[bytes]

    @cached_property
    def pid(self) -> int:
        """The id, on the machine, of the host's process 1."""
        return psutil.Process(self.process.pid).children()[0].pid

    def path(self, inside: str) -> Path:
        return Path(f"/proc/{self.pid}/root{inside}")

    def entered(self, *command: str) -> list[str]:
        """Build the command line that runs this command on the host."""
        return ["nsenter", f"--target={self.pid}", *NAMESPACES, "--", *command]

    def network(self, *command: str) -> None:
        """Run a command in the host's network, where process ids are still the machine's."""
        as_root(["nsenter", f"--target={self.pid}", "--net", "--", *command])

    def tell(self, line: str) -> None:
        assert self.process.stdin
        self.process.stdin.write(f"{line}\n".encode())

    def hang_up(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()

    def said(self) -> str:
        return Path(f"/proc/self/fd/{self.console.fileno()}").read_text(errors="replace")

    def reach(self, stage: str, done: Callable[[], bool] | None = None) -> None:
        """Wait until `done()` is true or, without it, until the boot script prints `stage`."""

        def is_there(seconds: float) -> bool:
            if done() if done else f"pilab: {stage}" in self.said():
                return True
            time.sleep(seconds)
            return False

        waited = wait_for(is_there, PATIENCE_SECONDS, lambda: self.process.poll() is not None)
        if waited.timed_out or waited.gave_up:
            raise self._failure(stage)

    def _failure(self, what: str) -> PilabError:
        said = [line for line in self.said().splitlines() if not line.startswith("pilab: ")]
        with suppress(OSError, IndexError, psutil.Error):
            for log in self.path("/run/log").glob("slurm*.log"):
                said += log.read_text(errors="replace").splitlines()
        report = last_lines("\n".join(said))
        return PilabError(
            f"The practice cluster could not start: {self.name} never got as far as '{what}'.",
            f"{_advice(report)} {NOT_NEEDED_YET}",
            details=report,
        )


@contextmanager
def booting(name: str) -> Iterator[PracticeHost]:
    """Start a new host. No process on it can gain a privilege, not even through sudo."""
    unshare = ["unshare", *NAMESPACES, "--fork", "--kill-child", "--mount-proc"]
    with (
        tempfile.TemporaryFile() as console,
        subprocess.Popen(
            ["setpriv", "--no-new-privs", *unshare, "sh", BOOT_SCRIPT, name],
            stdin=subprocess.PIPE,
            stdout=console,
            stderr=console,
            bufsize=0,
            cwd="/",
            env=ROOT_ENVIRONMENT,
            start_new_session=True,
        ) as process,
    ):
        host = PracticeHost(name, process, console)
        try:
            yield host
        finally:
            host.hang_up()
            if wait_for(process, 10).timed_out:
                process.kill()
