"""What each rank of `pilab verify` runs: the program, as Python would run it, but observed."""

import atexit
import functools
import io
import json
import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from pilab.inside.imports import after_import
from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.communicators import Communicators
from pilab.inside.mpi.interceptor import Handler, Interceptor
from pilab.inside.mpi.launched import launched_rank, wrong_launcher
from pilab.inside.private.cpython import replace_member
from pilab.inside.program import Program, exit_status, failure_in, print_failure
from pilab.inside.verify.arrival import SendsInTurn
from pilab.inside.verify.compiled import watch_for_compiled_mpi
from pilab.inside.verify.events import CodeSite, Compiled, Ended, Refused
from pilab.inside.verify.journal import Journal
from pilab.inside.verify.observer import Observer
from pilab.inside.verify.shadow import Shadow
from pilab.inside.verify.sites import Sites, is_users
from pilab.inside.verify.sizes import PickledSizes
from pilab.inside.verify.streams import Streams

TRIAL_FILE = "trial.json"
PATIENCE_SECONDS = 2  # in a repeat, for ranks whose messages are meant to come first


@dataclass(frozen=True)
class Trial:
    """One run. It travels as a file, since mpirun takes an argument of ":" for its own."""

    words: list[str]  # what follows `python`
    cwd: str
    ranks: int
    order: list[int] | None = None  # In a repeat, the ranks send in this order.


def printed_by(rank: int) -> str:
    """Name the file that holds what a rank printed in a repeat."""
    return f"printed-{rank}"


class _Rank:
    """Ties the listeners to this process: to MPI's start, and to every way of ending."""

    def __init__(self, trial: Trial, folder: Path) -> None:
        self.trial, self.folder = trial, folder
        self.number = launched_rank() if trial.ranks > 1 else 0
        self.sites = Sites()
        self.journal = Journal(str(folder), self.number, self.sites)
        self.streams = Streams(self.sites)
        self.observer: Observer | None = None
        self.turns: SendsInTurn | None = None
        self.shadow: Shadow | None = None
        self.has_failed = self.has_ended = False
        atexit.register(self.end)  # It runs after the program's own, which are registered later.
        after_import("mpi4py.MPI", self._listen)
        watch_for_compiled_mpi(lambda name: self.journal.note(Compiled(name)))
        if trial.order:
            printed = os.open(folder / printed_by(self.number), os.O_WRONLY | os.O_CREAT, 0o666)
            os.dup2(printed, 1)
            self.shadow = Shadow(str(folder), self.refuse)
        elif isinstance(sys.stdout, io.TextIOWrapper):  # A rank that is ended loses its buffer.
            sys.stdout.reconfigure(line_buffering=True)

    def _listen(self, mpi: ModuleType) -> None:
        interceptor, communicators = Interceptor(mpi), Communicators(mpi)

        def begin() -> None:
            if problem := wrong_launcher(mpi, self.trial.ranks):
                self.refuse(problem)
            communicators.add_world()
            if order := self.trial.order:
                self.turns = SendsInTurn(
                    mpi.COMM_WORLD, tuple(order), self.folder, PATIENCE_SECONDS
                )
            self.observer = Observer(mpi, communicators, self.sites, self.journal.note)
            in_a_repeat = [self.shadow, self.turns]
            listeners: list[Any] = [self, *in_a_repeat, self.streams, self.observer, communicators]
            listeners.append(PickledSizes(mpi, self.journal.note))
            for listener in filter(None, listeners):
                interceptor.add(listener)

        def initialise(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            result = function(*args, **kwargs)
            begin()
            return result

        abort = mpi.Comm.Abort

        def fail_and_abort(*args: Any, **kwargs: Any) -> None:
            self.fail("called Abort", self.sites.of(sys._getframe(1)))
            abort(*args, **kwargs)

        replace_member(mpi.Comm, "Abort", fail_and_abort)
        for name in ("Init", "Init_thread"):
            replace_member(mpi, name, functools.partial(initialise, getattr(mpi, name)))
        if mpi.Is_initialized():
            begin()

    def handler(self, method: Method, proceed: Handler) -> Handler:
        def end_first(call: Call) -> Any:
            self.end()  # A rank with a message that nobody received may die in Finalize.
            return proceed(call)

        return end_first if method.name == "Finalize" else proceed

    def refuse(self, reason: str) -> NoReturn:
        self.journal.note(Refused(reason))
        self.journal.close()
        os._exit(0)  # A launcher would add its own complaint to any other status.

    def fail(self, failure: str, site: CodeSite | None) -> None:
        if not self.has_failed:
            self.has_failed = True
            self.journal.note(Ended(failure, site))
            self.journal.flush()

    def end(self) -> None:
        if not (self.has_ended or self.has_failed):
            self.has_ended = True
            if self.observer:
                self.observer.finish()
            if self.turns:
                self.turns.finish()
            self.journal.note(self.streams.draws())
            self.journal.note(Ended())
        self.journal.close()


def main(folder_name: str) -> None:
    """Run the trial that the folder holds."""
    folder = Path(folder_name)
    trial = Trial(**json.loads((folder / TRIAL_FILE).read_bytes()))
    os.chdir(trial.cwd)
    rank = _Rank(trial, folder)
    if (failure := failure_in(lambda: Program(trial.words).run())) is not None:
        rank.fail(_in_words(failure), _site_of(failure))
        print_failure(failure)
        sys.exit(exit_status(failure))


def _in_words(failure: BaseException) -> str:
    if isinstance(failure, SystemExit):
        return f"exited with status {exit_status(failure)}"
    said = str(failure).partition("\n")[0][:200].removesuffix(", error stack:")
    return f"raised {type(failure).__name__}: {said}".removesuffix(": ")


def _site_of(failure: BaseException) -> CodeSite | None:
    frames = traceback.extract_tb(failure.__traceback__)
    # A compiled library, such as mpi4py, adds frames whose files are not on this machine.
    own = [each for each in frames if is_users(each.filename) and each.line] or frames
    return CodeSite(own[-1].filename, own[-1].lineno or 0) if own else None
