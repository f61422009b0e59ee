"""Follows MPI's start in a process: times it, checks the launcher, and intercepts the calls."""

import functools
import sys
from collections.abc import Callable
from time import perf_counter
from types import ModuleType
from typing import Any

from pilab.inside import is_ours
from pilab.inside.imports import Load
from pilab.inside.mpi.launched import wrong_launcher
from pilab.inside.private.cpython import is_import_machinery, replace_member
from pilab.inside.profile.call_timer import CallTimer
from pilab.inside.profile.frames import outwards
from pilab.inside.profile.recorder import Recorder, exit_now
from pilab.inside.profile.records import CodeLine, LastSeen, RecordedCall, Span
from pilab.inside.profile.sampler import Bookmark


class MpiStart:
    """Watches the import of `mpi4py.MPI`, and `Init` in a script that starts MPI itself."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.began: tuple[float, Bookmark] | None = None

    def begin(self) -> None:
        """Start the clock as the search for the module begins, since that loads MPI's library."""
        self.began = self._now()

    def _now(self) -> tuple[float, Bookmark]:
        return perf_counter(), self.recorder.sampler.bookmark()

    def load(self, mpi: ModuleType, load: Load) -> None:
        self.mpi = mpi
        self._start(load)
        for name in ("Init", "Init_thread"):
            replace_member(mpi, name, functools.partial(self._start, getattr(mpi, name)))
        abort = mpi.Comm.Abort

        def save_and_abort(*args: Any, **kwargs: Any) -> None:
            self.recorder.note(failure=self.recorder.record.failure or "called Abort")
            self.recorder.save()
            abort(*args, **kwargs)

        replace_member(mpi.Comm, "Abort", save_and_abort)

    def _start(self, initialise: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        recorder, watcher = self.recorder, self.recorder.watcher
        (began, bookmark), self.began = self.began or self._now(), None
        stack = recorder.locator.own_lines(sys._getframe(1))
        place = stack[0] if stack else _library_line()
        recorder.starting_mpi = LastSeen(place, RecordedCall(place, "Init", "collective"))
        recorder.save("running")  # No other thread runs until MPI has started.
        try:
            result = initialise(*args, **kwargs)
            if not watcher.call_timer:
                traced = recorder.job.traced
                watcher.call_timer = CallTimer(self.mpi, recorder.locator, recorder.ledger, traced)
            if self.mpi.Is_initialized():
                self._check_world()
                watcher.call_timer.communicators.add_world()
                recorder.mpi_starters = stack
                recorder.sampler.forget_since(bookmark)
                recorder.note(mpi_started=Span(began, perf_counter() - began, place, "Init"))
        finally:
            recorder.starting_mpi = None
        recorder.save("running")
        return result

    def _check_world(self) -> None:
        problem = wrong_launcher(self.mpi, self.recorder.job.ranks)
        if problem and not self.recorder.record.worker:
            self.recorder.note(problem=problem)
            self.recorder.save()
            exit_now(0)  # A launcher would add its own complaint to any other status.


def _library_line() -> CodeLine:
    """Return the line that starts MPI when no line of the user's own is on the stack."""
    for frame in outwards(sys._getframe(1)):
        file = frame.f_code.co_filename
        if not (is_ours(file) or is_import_machinery(file)):
            return CodeLine(file, frame.f_code.co_name, frame.f_lineno)
    return CodeLine("", "", 0)
