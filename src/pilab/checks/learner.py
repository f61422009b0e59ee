"""The `learner` fixture: how a check reaches the learner's file."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pilab.base.text import counted
from pilab.checks.cases import Case
from pilab.checks.comparison import ReferenceCheck
from pilab.checks.generators import INEXACT_SHARE, inexact_shares
from pilab.checks.growth import Growth
from pilab.checks.result import NOTHING_RETURNED, Result
from pilab.checks.sandbox.arrival import orders_for
from pilab.checks.sandbox.children import Fault
from pilab.checks.sandbox.limits import SECONDS
from pilab.checks.sandbox.observed import run_observed
from pilab.checks.sandbox.pool import SandboxPool
from pilab.checks.sandbox.worker import Named, lookup
from pilab.checks.saving import odd_space_in, read_answer, require_well_saved
from pilab.checks.session import Session
from pilab.checks.values import as_call, as_typed


def _with_comm(name: str, arguments: Case) -> str:
    return f"{name}({', '.join(['comm', *map(as_typed, arguments)])})"


class Learner(Session):
    """Runs the learner's file in child processes, where its mistakes cannot end a check.

    That guards against accidents, not cheating: the file can do whatever the learner can.
    """

    def __init__(
        self, path: Path, reference: Path | None = None, pool: SandboxPool | None = None
    ) -> None:
        super().__init__(path, pool)
        self._reference = reference or path

    @property
    def text(self) -> str:
        """The text of the file, for an answer that is not Python."""
        require_well_saved(self.path)
        return read_answer(self.path)

    def value(self, name: str) -> Result:
        """Fetch a variable from the top level of the file."""
        not_set = f"{name} is still None: put your answer in its place."
        result = self._ask(None, name, lookup, (name,), SECONDS, not_set)
        text = result.value if isinstance(result.value, str) else ""
        return replace(result, proven_cause=odd_space_in(text, f"the text in {name}"))

    def call(self, name: str, *arguments: Any, seconds: float = SECONDS, **keywords: Any) -> Result:
        """Call name(*arguments, **keywords)."""
        called = as_call(name, *arguments, **keywords)
        return self._ask(None, called, Named(name, keywords), arguments, seconds, NOTHING_RETURNED)

    def call_on_ranks(
        self, ranks: int, name: str, *arguments: Any, seconds: float = SECONDS
    ) -> Result:
        """Call name(comm, *arguments) on each of that many real ranks."""
        called = _with_comm(name, arguments)
        return self.probe_on_ranks(ranks, called, Named(name), *arguments, seconds=seconds)

    def probe(
        self, called: str, probe: Callable[..., Any], *arguments: Any, seconds: float = SECONDS
    ) -> Result:
        """Call probe(module, *arguments) in the child. `called` describes it to the learner."""
        return self._ask(None, called, probe, arguments, seconds)

    def probe_on_ranks(
        self,
        ranks: int,
        called: str,
        probe: Callable[..., Any],
        *arguments: Any,
        seconds: float = SECONDS,
    ) -> Result:
        """Call probe(module, comm, *arguments) on each of that many real ranks."""
        return self._ask(ranks, called, run_observed, (probe, *arguments), seconds)

    def rehearse(self, called: str, probe: Callable[..., Any], *arguments: Any) -> Result:
        """Call probe(module, *arguments), which rehearses ranks, in a child that may import MPI.

        That child is a job of one rank, which the learner is not told: it is not the job rehearsed.
        """

        def alone(module: Any, _: Any) -> Any:
            return probe(module, *arguments)

        result = self._ask(1, called, run_observed, (alone,), SECONDS, names_the_ranks=False)
        return replace(result, value=result.value[0])

    def at_two_sizes(
        self,
        called: str,
        cost: Callable[..., float],
        sizes: tuple[int, int],
        unit: str = "bytes",
        *,
        ranks: int | None = None,
        seconds: float = SECONDS,
    ) -> Growth:
        """Call the probe cost(module, size) with each size. `called` has {} in the size's place.

        On ranks, the probe is also given `comm`, and the largest of the ranks' costs counts.
        """
        small, large = (
            self._ask(ranks, called.format(f"{size:,}"), cost, (size,), seconds) for size in sizes
        )
        costs = (max(small.value), max(large.value)) if ranks else (small.value, large.value)
        both = replace(large, called=f"{large.called}, and the same with {sizes[0]:,}")
        return Growth(both, sizes, costs, unit)

    def expect_none_lost(
        self, called: Callable[[int], str], done: Callable[..., int], noun: str
    ) -> None:
        """Fail if pieces of work are lost or repeated on more ranks than a check can start.

        The probe done(module, pieces, size) counts the pieces that `size` rehearsed ranks do.
        """

        def rehearse(pieces: int, size: int) -> Result:
            call = f"{called(pieces)}, as each of {size} ranks in turn"
            return self.rehearse(call, done, pieces, size)

        if any(rehearse(pieces, size).value != pieces for pieces, size in [(2, 4), (8, 7)]):
            return  # This answer needs real ranks to share its work, so a rehearsal shows nothing.
        for pieces, size in inexact_shares(25):
            result = rehearse(pieces, size)
            expected, got = (f"{counted(each, noun)} in all" for each in (pieces, result.value))
            result.expect(result.value == pieces, expected, INEXACT_SHARE, got)

    def compare(
        self,
        function: str | Callable[..., Any],
        cases: Iterable[Case],
        *,
        ranks: int | None = None,
        every_order: bool = False,
        judge: Callable[..., object] | None = None,
        called: Callable[..., str] | None = None,
        tolerance: float = 1e-9,
        seconds: float = SECONDS,
    ) -> None:
        """Fail on the smallest case for which the answer differs from the reference.

        `function` is a name in the file, or a probe, whose call `called(*case)` then describes.
        `judge(result, right, *case)` takes the place of `result.expect_equal(right)`.
        """
        require_well_saved(self.path)
        name = function if isinstance(function, str) else function.__name__
        comparison = ReferenceCheck(
            self,
            Named(function) if isinstance(function, str) else function,
            called or (lambda *case: _with_comm(name, case) if ranks else as_call(name, *case)),
            judge or (lambda result, right, *_: result.expect_equal(right, "", tolerance)),
            ranks,
            seconds,
            NOTHING_RETURNED if isinstance(function, str) else "",
        )
        orders = orders_for(ranks) if ranks and every_order else None
        comparison.run(cases, orders or [None], self._reference)

    def _ask(
        self,
        ranks: int | None,
        called: str,
        probe: Callable[..., Any],
        arguments: tuple[Any, ...],
        seconds: float,
        if_none: str = "",
        names_the_ranks: bool = True,
    ) -> Result:
        require_well_saved(self.path)
        if ranks and names_the_ranks:
            called += f" on {counted(ranks, 'rank')}"
        try:
            values = self.ask(ranks, probe, arguments, seconds)
        except Fault as fault:
            self.fail(fault, called, ranks)
        self.last = Result(called, values if ranks else values[0], self.printed(ranks), if_none)
        return self.last
