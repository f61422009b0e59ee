"""Runs a learner's code in child processes, and stops them when they go wrong."""

import os
import pickle
import re
import socket
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import cloudpickle
import psutil

from pilab.base.errors import PilabError
from pilab.base.processes import family, require_room, running, tail, wait_for
from pilab.base.text import last_lines
from pilab.base.units import MEGABYTE
from pilab.checks.disk import NO_ROOM
from pilab.checks.sandbox.limits import Breach, Meter
from pilab.checks.sandbox.observed import EVENT_FILES, finding_in
from pilab.checks.sandbox.worker import STACK_END, WHERE_ARE_YOU, Hello, Raised
from pilab.mpi.jobs import running_ranks
from pilab.mpi.launch import launch_command, launch_environment
from pilab.verify.findings import Finding

POLL_SECONDS = 0.03
START_SECONDS = 60
USUAL_START_UP_SECONDS = 0.4  # a machine that needs longer gets longer time limits too
MAX_REPLY_BYTES = 50 * MEGABYTE


@dataclass
class Fault(Exception):
    """A call to the learner's code gave no result: it raised an error, or had to be stopped."""

    cause: Raised | Breach
    lines: dict[int, int | None]  # for each rank at fault, where it was in the learner's file
    trial: int | None = None  # the number of the batch's trial that was running
    loading: bool = False  # it was stopped in the file's top-level code
    module: str = ""  # in a package, the file that the lines are in
    finding: Finding | None = None  # the first mistake of MPI's rules in the call


class Sandbox:
    """A learner's file, loaded in one child, or in `ranks` MPI ranks."""

    def __init__(self, path: Path, ranks: int | None) -> None:
        self.path = path
        self.ranks = ranks  # how many take part now
        self.size = ranks or 1
        self.calls = 0
        self._stack = ExitStack()
        self._workers: dict[Connection, Hello] = {}
        try:
            self._start()
        except BaseException:
            self._stack.close()
            raise

    def _start(self) -> None:
        enter = self._stack.enter_context
        self._folder = Path(enter(tempfile.TemporaryDirectory(prefix="pilab-")))
        listener = enter(socket.socket(socket.AF_UNIX))
        listener.bind(str(self._folder / "socket"))
        listener.listen()
        log = self._log = enter(tempfile.TemporaryFile())  # noqa: SIM115
        start = running_ranks if self.ranks else running
        self._child = enter(
            start(self._command(), cwd=self._folder, env=_environment(), stdout=log, stderr=log)
        )

        def all_have_connected(seconds: float) -> bool:
            if wait([listener], seconds):
                connection = enter(Connection(listener.accept()[0].detach()))
                self._workers[connection] = connection.recv()
            return len(self._workers) == self.size

        wait_for(all_have_connected, START_SECONDS, give_up=lambda: self._child.poll() is not None)
        if len(self._workers) < self.size:
            raise _cannot_start(last_lines(tail(log), 3))
        if len({hello.rank for hello in self._workers.values()}) < len(self._workers):
            raise _cannot_start("Every process is rank 0: mpirun belongs to another MPI.")

    def _command(self) -> list[str]:
        command = [sys.executable, "-Puc", "from pilab.checks.sandbox.worker import main; main()"]
        command += [str(self._folder), str(self.path), "mpi" if self.ranks else "alone"]
        return launch_command(command, self.ranks) if self.ranks else command

    def start_afresh(self, path: Path, ranks: int | None) -> None:
        """Have the same children load an answer anew. Only the first `ranks` take part."""
        self.path, self.ranks = path, ranks
        self._request(cloudpickle.dumps((None, (path, ranks))), START_SECONDS)

    def ask(
        self, probe: Callable[..., Any], arguments: tuple[Any, ...], seconds: float
    ) -> list[Any]:
        """Run the probe, and list what each rank returns. After a Fault the sandbox is closed."""
        request = cloudpickle.dumps((probe, arguments))
        start_up = min(hello.start_up_seconds for hello in self._workers.values())
        allowed = seconds * max(1, start_up / USUAL_START_UP_SECONDS)
        return self._request(request, allowed)

    def _request(self, request: bytes, seconds: float) -> list[Any]:
        try:
            return self._exchange(request, seconds)
        except BaseException as error:
            with self._stack:
                self._kill_workers()
                if isinstance(error, Fault):
                    self._rule_out_a_full_disk(error)
                    error.trial = self._trial(error.lines)
                    error.module = self._module_of(error)
                    error.finding = self.finding(has_hung=error.cause is Breach.TIME)
                    error.loading = any(map(self._is_loading, error.lines))
            raise

    def _rule_out_a_full_disk(self, fault: Fault) -> None:
        """Raise an OSError if the disk is full, which shows only until our files are deleted."""
        require_room(self._log)
        for number in NO_ROOM:
            if isinstance(fault.cause, Raised) and os.strerror(number) in fault.cause.message:
                raise OSError(number, os.strerror(number))

    def _exchange(self, request: bytes, seconds: float) -> list[Any]:
        for file in [
            *self._printed_files(),
            *self._folder.glob("trial.*"),
            *self._folder.glob(EVENT_FILES),
        ]:
            file.write_bytes(b"")
        trial, meter = None, Meter(self._child.pid, seconds, self._printed_files())
        active = [each for each, hello in self._workers.items() if hello.rank < (self.ranks or 1)]
        for connection in active:
            with suppress(OSError):  # a dead worker is noticed below
                connection.send_bytes(request)
        replies: dict[int, Any] = {}
        while busy := [each for each in active if self._workers[each].rank not in replies]:
            ready = wait(busy, POLL_SECONDS)
            latest = self._trial(self._workers[each].rank for each in busy)
            if latest != trial:  # Each trial of a batch has the whole time limit.
                trial, meter = latest, Meter(self._child.pid, seconds, self._printed_files())
            if breach := meter.breach():
                raise Fault(breach, self._locate([self._workers[each] for each in busy]))
            for connection in (each for each in busy if each in ready):
                replies[self._workers[connection].rank] = self._receive(connection)
        self.calls += 1 + (self._trial([0]) or 0)
        return [replies[rank] for rank in sorted(replies)]

    def _trial(self, ranks: Iterable[int]) -> int | None:
        """Find the earliest trial of a batch that any of these ranks is still in."""
        markers = (self._folder / f"trial.{rank}" for rank in ranks)
        numbers = [marker.read_text() for marker in markers if marker.exists()]
        return min((int(number) for number in numbers if number), default=None)

    def _receive(self, connection: Connection) -> Any:
        rank = self._workers[connection].rank
        try:
            reply = pickle.loads(connection.recv_bytes(MAX_REPLY_BYTES))
        except (EOFError, ConnectionError):
            raise Fault(Breach.DIED, {rank: self._line_of(rank)}) from None
        except OSError:
            raise Fault(Breach.REPLY, {rank: None}) from None
        if isinstance(reply, Raised):
            raise Fault(reply, {rank: reply.line})
        return reply

    def _locate(self, workers: list[Hello]) -> dict[int, int | None]:
        """Have each worker write down its stack, which it can do even inside MPI."""
        for worker in workers:
            with suppress(ProcessLookupError):
                os.kill(worker.pid, WHERE_ARE_YOU)
        ranks = sorted(worker.rank for worker in workers)

        def all_have_written(seconds: float) -> bool:
            time.sleep(seconds)
            return all(STACK_END in self._stack_of(rank) for rank in ranks)

        wait_for(all_have_written, 5, every=0.01)
        return {rank: self._line_of(rank) for rank in ranks}

    def _stack_of(self, rank: int) -> str:
        return (self._folder / f"stack.{rank}").read_text(errors="replace")

    def _place_of(self, rank: int) -> re.Match[str] | None:
        place = rf'/{re.escape(self.path.name)}(?:/(?P<module>[^"]+))?", line (?P<line>\d+)'
        return re.search(place, self._stack_of(rank))

    def _line_of(self, rank: int) -> int | None:
        return int(found["line"]) if (found := self._place_of(rank)) else None

    def _module_of(self, fault: Fault) -> str:
        if isinstance(fault.cause, Raised):
            return fault.cause.module
        found = self._place_of(min(fault.lines, default=0))
        return (found and found["module"]) or ""

    def _is_loading(self, rank: int) -> bool:
        top_level = rf'/{re.escape(self.path.name)}", line \d+ in <module>'
        return bool(re.search(top_level, self._stack_of(rank)))

    def _printed_files(self) -> list[Path]:
        return [self._folder / f"printed.{rank}" for rank in range(self.ranks or 1)]

    def printed(self) -> str:
        """Read what the last call printed, rank by rank."""
        return "".join(file.read_text(errors="replace") for file in self._printed_files())

    def finding(self, has_hung: bool = False) -> Finding | None:
        """Look for a mistake of MPI's rules in the last call."""
        return finding_in(self._folder, self.ranks, self.path, has_hung) if self.ranks else None

    def _kill_workers(self) -> None:
        """Kill the workers directly, since Open MPI's launcher takes seconds to end them."""
        for worker in self._workers.values():
            for process in family(worker.pid):
                with suppress(psutil.Error):
                    process.kill()

    def close(self) -> None:
        """Let the workers finish, so that MPI removes its files."""
        for connection in self._workers:
            with suppress(OSError):
                connection.send_bytes(b"")
        if self.ranks:
            wait_for(self._child, 2)
        self._stack.close()


def _environment() -> dict[str, str]:
    """Keep ranks on this machine even inside a Slurm job, and start no idle BLAS threads."""
    local = {
        name: value
        for name, value in launch_environment().items()
        if not name.startswith(("SLURM", "HYDRA_", "LINE_PROFILE"))
    }
    return {**local, "OPENBLAS_NUM_THREADS": "1", "PYTHONWARNINGS": "ignore"}


def _cannot_start(details: str) -> PilabError:
    return PilabError(
        "The checks could not start, and your answer is not the cause.",
        "Run `pilab doctor` to find the cause.",
        details=details,
    )
