"""Sends calls for one answer to the child processes that run it, and explains their faults."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from pilab.checks.result import Result, refuse, report, with_finding
from pilab.checks.sandbox.children import Fault
from pilab.checks.sandbox.explain import explain
from pilab.checks.sandbox.limits import SECONDS, Breach
from pilab.checks.sandbox.pool import SandboxPool
from pilab.checks.sandbox.worker import Raised


class Session:
    """One answer under check. It remembers its last result, and whether a call hung."""

    def __init__(self, path: Path, pool: SandboxPool | None = None) -> None:
        self.path = path
        self.last: Result | None = None
        self.hung = False
        self._was_on_ranks = False  # whether the last call was, and its children still run
        self._pool = pool or SandboxPool()

    def ask(
        self,
        ranks: int | None,
        probe: Callable[..., Any],
        arguments: tuple[Any, ...],
        seconds: float,
    ) -> list[Any]:
        """Run the probe and list what each rank returns, or raise a Fault."""
        self._was_on_ranks = False
        values = self._pool.ask(self.path, ranks, probe, arguments, seconds)
        self._was_on_ranks = bool(ranks)
        return values

    def explained(self, failure: str) -> str:
        """Add to a failed check's message the mistake of MPI's rules in the last call, if any."""
        finding, self._was_on_ranks = self._was_on_ranks and self._pool.finding(), False
        return with_finding(failure, finding or None)

    def load(self, ranks: int | None, seconds: float) -> None:
        """Import the answer, or fail. Ranks get a new world, with no message left over in it."""
        if ranks:
            self._pool.forget_the_ranks()
        try:
            self.ask(ranks, lambda *_: None, (), max(seconds, SECONDS))
        except Fault as fault:
            self.fail(replace(fault, loading=True), "", ranks)

    def printed(self, ranks: int | None) -> str:
        return self._pool.printed(ranks)

    def fail(self, fault: Fault, called: str, ranks: int | None) -> NoReturn:
        self.hung = fault.cause in (Breach.TIME, Breach.GROWTH)
        happened, cause = explain(fault, self.path, ranks)
        if fault.loading or (isinstance(fault.cause, Raised) and fault.cause.loading):
            called = f"import {self.path.stem}, before anything could be checked"
        self._was_on_ranks = False
        cause = "" if fault.finding and fault.finding.severity == "error" else cause
        refuse(with_finding(report(called, happened, "a result", cause), fault.finding))

    def close(self) -> None:
        self._pool.close()
