"""Compares an answer with the reference on many cases, and reports the smallest that differs."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import cloudpickle
import pytest

from pilab.base.errors import PilabError
from pilab.base.text import counted
from pilab.checks.cases import Case
from pilab.checks.result import Result
from pilab.checks.sandbox import batch
from pilab.checks.sandbox.batch import Trial
from pilab.checks.sandbox.children import Fault
from pilab.checks.session import Session
from pilab.checks.values import plain
from pilab.inside.verify.arrival import Order

REFERENCE_PATIENCE = 10
DEPENDS_ON_ARRIVAL = (
    "The same call is right when the messages arrive in another order, and MPI promises none "
    "between ranks. Receive from each rank by its number, or note where each result belongs."
)
DEPENDS_ON_EARLIER_CALLS = (
    "The same call is right when it comes first. Either the file remembers something from one "
    "call to the next, in a global variable or a default argument, or the result is random."
)


@dataclass(frozen=True)
class ReferenceCheck:
    """One call of `learner.compare`, whose arguments these fields are."""

    session: Session
    probe: Callable[..., Any]
    called: Callable[..., str]
    judge: Callable[..., object]
    ranks: int | None
    seconds: float
    if_none: str

    def run(self, cases: Iterable[Case], orders: Sequence[Order | None], reference: Path) -> None:
        ordered = sorted(cases, key=lambda case: (len(cloudpickle.dumps(case)), len(repr(case))))
        if not ordered:
            raise PilabError("This check has no cases to compare.", "Give `compare` at least one.")
        self.session.load(self.ranks, self.seconds)  # a fault here is not the reference's
        patient = replace(self, seconds=REFERENCE_PATIENCE * self.seconds)
        try:
            rights = patient._values([(case, None) for case in ordered], reference)
        except Fault as fault:
            called = self._called((ordered[fault.trial or 0], None))
            raise PilabError(
                f"The reference {reference} fails on {called}, and your answer is not the cause.",
                "Tell the author of the exercise.",
                details=str(fault.cause),
            ) from fault
        trials = [(case, order) for case in ordered for order in orders]
        self._judge_all(trials, [right for right in rights for _ in orders], orders)

    def _judge_all(
        self, trials: list[Trial], rights: list[Any], orders: Sequence[Order | None]
    ) -> None:
        try:
            values = self._values(trials, self.session.path)
        except Fault as fault:
            number = fault.trial or 0
            if number:  # a smaller case may have come back wrong
                self._judge_all(trials[:number], rights, orders)
            self.session.fail(fault, self._called(trials[number]), self.ranks)
        for trial, value, right in zip(trials, values, rights, strict=False):
            result = self._result(trial, value)
            if not self._accepts(result, right, trial):
                self._judge(self._examined(result, right, trial, orders), right, trial)

    def _examined(
        self, result: Result, right: Any, trial: Trial, orders: Sequence[Order | None]
    ) -> Result:
        """Run a failed trial again by itself, to see whether its call alone gives that result."""
        try:
            again = self._by_itself(trial)
            if self._accepts(again, right, trial):
                called = f"{result.called}, after other calls"
                return replace(result, called=called, proven_cause=DEPENDS_ON_EARLIER_CALLS)
            others = [(trial[0], order) for order in orders if order != trial[1]]
            if any(self._accepts(self._by_itself(other), right, other) for other in others):
                return replace(again, proven_cause=DEPENDS_ON_ARRIVAL)
        except Fault:
            return result
        return again

    def _by_itself(self, trial: Trial) -> Result:
        value = self._values([trial], self.session.path, quietly=False)[0]
        return replace(self._result(trial, value), printed=self.session.printed(self.ranks))

    def _values(self, trials: list[Trial], path: Path, quietly: bool = True) -> list[Any]:
        runner = batch.on_ranks if self.ranks else batch.alone
        pickled = [(cloudpickle.dumps(case), order) for case, order in trials]
        arguments = (self.probe, pickled, path, quietly)
        by_rank = self.session.ask(self.ranks, runner, arguments, self.seconds)
        by_trial = [list(map(pickle.loads, each)) for each in zip(*by_rank, strict=True)]
        return by_trial if self.ranks else [values[0] for values in by_trial]

    def _result(self, trial: Trial, value: Any) -> Result:
        return Result(self._called(trial), value, if_none=self.if_none)

    def _called(self, trial: Trial) -> str:
        case, order = trial
        called = self.called(*case)
        if self.ranks:
            called += f" on {counted(self.ranks, 'rank')}"
        if order and list(order) != sorted(order):
            called += f", where ranks that are ready to send go in the order {list(order)}"
        return called

    def _judge(self, result: Result, right: Any, trial: Trial) -> None:
        self.session.last = result
        if plain(self.judge(result, right, *trial[0])) is False:
            result.fail("another result")

    def _accepts(self, result: Result, right: Any, trial: Trial) -> bool:
        try:
            self._judge(result, right, trial)
        except pytest.fail.Exception:
            return False
        return True
