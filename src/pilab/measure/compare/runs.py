"""One run of a shell command: its time, what the kernel counted, and the result it gave."""

import select
import socket
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Annotated

import msgspec

from pilab.base.errors import PilabError
from pilab.base.processes import Waited, scratch_folder, tail, wait_for
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.base.reading import BadText, refuse_odd_spaces
from pilab.base.text import last_lines
from pilab.measure.compare.same_file import SameFile
from pilab.measure.compare.same_result import SameResult
from pilab.measure.compare.shell import ending, hidden_failure, in_bash
from pilab.measure.compare.starter import under_starter
from pilab.measure.compare.tree import held_bytes, left_running, members
from pilab.measure.output import TOO_MUCH, is_too_much, whole_text
from pilab.measure.python_names import with_python_names
from pilab.mpi.jobs import running_ranks
from pilab.mpi.launch import launch_environment

MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024

Amount = Annotated[float, msgspec.Meta(ge=0, lt=1e20)]


@dataclass(frozen=True)
class TimedRun:
    """What one run used. All but the first count every process that the command started."""

    seconds: Annotated[float, msgspec.Meta(ge=1e-9, lt=1e20)]
    user_seconds: Amount = 0
    system_seconds: Amount = 0
    peak_bytes: Amount = 0  # This is the peak of the largest single process.
    page_faults: Amount = 0
    disk_faults: Amount = 0
    voluntary_switches: Amount = 0
    forced_switches: Amount = 0

    @property
    def cores_busy(self) -> float:
        return (self.user_seconds + self.system_seconds) / self.seconds

    @property
    def switches(self) -> float:
        return self.voluntary_switches + self.forced_switches


@dataclass(frozen=True)
class TimedCommand:
    """A command to measure, and its name in messages."""

    name: str
    command: str
    timeout: float = 600
    same: SameResult | None = None
    same_files: Sequence[SameFile] = ()
    folder: Path = Path()
    settings: Mapping[str, str] = field(default_factory=dict)  # added to its environment
    wrapper: Sequence[str] = ()  # a program to run it under, such as perf
    python: Python = OWN_PYTHON

    def run(self, memory: list[int] | None = None) -> TimedRun:
        """Run it once. A failure, a time-out or a wrong result is an error, never a time.

        `memory` is filled with samples of what all its processes hold, which disturbs the time.
        """
        for same in self.same_files:
            same.clear(self.folder)
        with (
            scratch_folder() as scratch,
            tempfile.TemporaryFile() as out,
            tempfile.TemporaryFile() as err,
        ):
            timed = self._run(scratch, out, err, memory)
            if self.same:
                self.same.check(self.name, whole_text(out, errors="surrogateescape"))
        for same in self.same_files:
            same.check(self.name, self.folder)
        return timed

    def _run(
        self, scratch: Path, out: IO[bytes], err: IO[bytes], memory: list[int] | None
    ) -> TimedRun:
        log = scratch / "pipelines"
        words = under_starter([*self.wrapper, *in_bash(self.command, log)])
        env = {**launch_environment(self.python), **self.settings}
        env = with_python_names(env, self.python, scratch)
        ours, theirs = socket.socketpair()
        with (
            ours,
            theirs,
            ours.makefile("rb", buffering=0) as replies,
            running_ranks(
                words, cwd=self.folder, env=env, stdin=theirs.fileno(), stdout=out, stderr=err
            ) as starter,
        ):
            theirs.close()
            replies.readline()
            started = time.perf_counter()

            def has_ended(pause: float) -> bool:
                if memory is not None:  # A short run needs frequent samples, and a long one few.
                    memory.append(held_bytes(members(starter.pid)))
                    pause = min(pause, 0.002 + (time.perf_counter() - started) / 200)
                return bool(select.select([ours], [], [], pause)[0])

            ours.sendall(b"go\n")
            waited = wait_for(has_ended, self.timeout, lambda: is_too_much(out, err), every=0.1)
            # The clock starts before "go", since the command may run before this process does.
            seconds = time.perf_counter() - started
            self._check_limits(waited, out, err)
            self._check_ending(replies.readline().strip(), log, out, err)
            if left := left_running(starter.pid):
                raise PilabError(
                    f"{self.name} left {', '.join(left)} running in the background, "
                    "so its time would leave that work out.",
                    "Remove the &, or end the command with `wait`. "
                    "A program must wait for the processes that it starts.",
                    details=f"  {self.command}",
                )
            ours.sendall(b"account\n")
            usage = [float(field) for field in replies.readline().split()]
            starter.wait()
        user, system, peak, _, _, _, minor, major, *_, voluntary, forced = usage
        peak *= MAXRSS_UNIT
        return TimedRun(seconds, user, system, peak, minor + major, major, voluntary, forced)

    def _check_limits(self, waited: Waited, *outputs: IO[bytes]) -> None:
        if waited.timed_out:
            raise PilabError(
                f"{self.name} was stopped after {self.timeout:g} s.",
                "Give it a smaller problem, or raise --timeout.",
                details=f"  {self.command}",
            )
        if is_too_much(*outputs):
            raise PilabError(
                f"{self.name} {TOO_MUCH}.",
                "End it with > /dev/null, or with | tail to keep its result.",
                details=f"  {self.command}",
            )

    def _check_ending(self, status: bytes, log: Path, out: IO[bytes], err: IO[bytes]) -> None:
        fix, errors = "Make it work on its own first.", tail(err)
        if status != b"0":
            how = ending(int(status)) if status else "its shell was killed"
        elif hidden := hidden_failure(log, errors):
            how = hidden
            fix = "Fix that part. If it may fail, or was only cut short, write { PART || true; }."
        else:
            return
        try:
            refuse_odd_spaces(self.command, "the command")
        except BadText as odd:  # A file's name may really hold one, so the output is shown too.
            fix = f"{odd.cause} {odd.fix}"
        output = errors.strip() or tail(out).strip()
        said = f"\nIts last output was:\n{last_lines(output)}" if output else ""
        cause = f"{self.name} failed ({how}), so it is not timed."
        raise PilabError(cause, fix, details=f"  {self.command}{said}")
