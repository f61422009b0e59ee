"""Applies the rules of `pilab verify` to a call of a learner's function on ranks.

Each rank writes what it does to a file. The checks read those only if the call was wrong.
"""

import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from pilab.checks.sandbox.worker import FOLDER_VARIABLE, mpi_interceptor
from pilab.inside.mpi.communicators import Communicators
from pilab.inside.verify.events import BrokenRule, Ended, Event
from pilab.inside.verify.observer import Observer
from pilab.inside.verify.sites import Sites
from pilab.verify.findings import Finding
from pilab.verify.replay import Replay

EVENT_FILES = "events.*"
MOST_EVENTS = 20_000  # on each rank, in one call


class Observation:
    """One rank's part of one call."""

    def __init__(self, module: ModuleType, comm: Any, file: IO[bytes]) -> None:
        from mpi4py import MPI

        self._file, self._events = file, 0
        self.broken_rules: list[BrokenRule] = []
        self.communicators = Communicators(MPI)
        self.communicators.add_world()
        self.communicators.add(comm)
        sites = Sites(lambda name: name.startswith(str(module.__file__)))
        self.observer = Observer(MPI, self.communicators, sites, self.note)

    def note(self, event: Event) -> None:
        if isinstance(event, BrokenRule):
            self.broken_rules.append(event)
        self._events += 1
        if self._events <= MOST_EVENTS:
            self._file.write(pickle.dumps(event))


_current: list[Observation] = []
_unfinished: list[Observer] = []  # MPI may yet write to their requests' arrays.


@contextmanager
def observing(module: ModuleType, comm: Any) -> Iterator[Observation]:
    """Observe this rank until the block ends, unless that is being done already."""
    if _current:
        yield _current[0]
        return
    path = Path(os.environ[FOLDER_VARIABLE], EVENT_FILES.replace("*", str(comm.rank)))
    with open(path, "wb", buffering=0) as file:
        seen, interceptor = Observation(module, comm, file), mpi_interceptor()
        _current.append(seen)
        try:
            with interceptor.listening(seen.observer), interceptor.listening(seen.communicators):
                yield seen
            seen.observer.finish()
            seen.note(Ended())
        finally:
            _current.clear()
            if seen.observer.let_be():
                _unfinished.append(seen.observer)


def finding_in(folder: Path, ranks: int, answer: Path, has_hung: bool = False) -> Finding | None:
    """Return the first mistake in the answer's lines during the latest call, if there is one."""
    replay = Replay(ranks)
    for rank in range(ranks):
        replay.add(rank, _events_in(folder / EVENT_FILES.replace("*", str(rank))))
    is_whole = all(len(rank.events) < MOST_EVENTS for rank in replay.ranks)
    replay.advance()
    if has_hung and is_whole and (stuck := replay.stuck()):
        replay.report_deadlock(stuck)
    replay.finish()
    for finding in replay.findings:
        if own := [each for each in finding.places if Path(each.file).is_relative_to(answer)]:
            return replace(finding, places=tuple(own))
    return None


def _events_in(path: Path) -> Iterator[Event]:
    with suppress(OSError, EOFError, pickle.UnpicklingError), open(path, "rb") as file:
        while True:
            yield pickle.load(file)


def run_observed(module: ModuleType, comm: Any, probe: Callable[..., Any], *arguments: Any) -> Any:
    """Run a probe on this rank, and observe it."""
    with observing(module, comm):
        return probe(module, comm, *arguments)
