"""Runs many cases in the child, in one round trip."""

import os
import pickle
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from pilab.checks.cases import Case
from pilab.checks.sandbox.arrival import arriving_in
from pilab.checks.sandbox.observed import observing
from pilab.checks.sandbox.worker import FOLDER_VARIABLE, load, packed
from pilab.inside.verify.arrival import Order

Trial = tuple[Case, Order | None]
PickledTrial = tuple[bytes, Order | None]  # Each call unpickles its own copy of the case.


def run_trials(
    comm: Any, probe: Callable[..., Any], trials: list[PickledTrial], path: Path, quietly: bool
) -> list[bytes]:
    """Run each trial, and pickle its result at once so that a later one cannot change it.

    The file is loaded afresh. The number of the running trial is kept where the checks can see it.
    """
    folder = Path(os.environ[FOLDER_VARIABLE])
    values = []
    with ExitStack() as stack:
        if quietly:
            nowhere = stack.enter_context(open(os.devnull, "w"))
            stack.enter_context(redirect_stdout(nowhere))
            stack.enter_context(redirect_stderr(nowhere))
        marker = stack.enter_context(open(folder / f"trial.{comm.rank if comm else 0}", "wb"))
        module = load(path, "compared")
        for number, (case, order) in enumerate(trials):
            os.pwrite(marker.fileno(), b"%9d" % number, 0)
            values.append(packed(_run(module, comm, probe, pickle.loads(case), order, folder)))
    return values


def _run(
    module: ModuleType,
    comm: Any,
    probe: Callable[..., Any],
    case: Case,
    order: Order | None,
    folder: Path,
) -> Any:
    if comm is None:
        return probe(module, *case)
    own = comm.Dup()  # so that a message left over cannot upset the next trial
    with (
        arriving_in(order, own, folder) if order else nullcontext(own) as given,
        observing(module, given),
    ):
        return probe(module, given, *case)


def alone(module: ModuleType, *arguments: Any) -> list[bytes]:
    return run_trials(None, *arguments)


def on_ranks(module: ModuleType, comm: Any, *arguments: Any) -> list[bytes]:
    return run_trials(comm, *arguments)
