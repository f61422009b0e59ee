"""The children that are running: one for plain calls, and one set of ranks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pilab.checks.sandbox.children import Sandbox
from pilab.verify.findings import Finding

# Calls leave communicators behind, of which MPICH has about 2,000.
MOST_CALLS = 300


class SandboxPool:
    """Starts children when a check first needs them. `time_scale` multiplies every time limit.

    A call on fewer ranks than are running uses the first few, since MPI is slow to start.
    """

    def __init__(self, time_scale: float = 1) -> None:
        self.time_scale = time_scale
        self._sandboxes: dict[bool, Sandbox] = {}  # by whether it has ranks
        self._stale: set[Sandbox] = set()

    def ask(
        self,
        path: Path,
        ranks: int | None,
        probe: Callable[..., Any],
        arguments: tuple[Any, ...],
        seconds: float,
    ) -> list[Any]:
        """Run the probe and list what each rank returns, or raise a Fault."""
        sandbox = self._take(path, ranks)
        values = sandbox.ask(probe, arguments, seconds * self.time_scale)
        self._sandboxes[bool(ranks)] = sandbox  # one that raises has closed itself
        return values

    def _take(self, path: Path, ranks: int | None) -> Sandbox:
        sandbox = self._sandboxes.pop(bool(ranks), None)
        if sandbox is None:
            return Sandbox(path, ranks)
        stale = sandbox in self._stale
        self._stale.discard(sandbox)
        worn_out = ranks and stale and sandbox.calls > MOST_CALLS
        if worn_out or sandbox.size < (ranks or 1):
            sandbox.close()
            return Sandbox(path, ranks)
        if stale or sandbox.ranks != ranks:
            sandbox.start_afresh(path, ranks)
        return sandbox

    def printed(self, ranks: int | None) -> str:
        return self._sandboxes[bool(ranks)].printed()

    def finding(self) -> Finding | None:
        """Look for a mistake of MPI's rules in the last call on ranks."""
        return self._sandboxes[True].finding() if True in self._sandboxes else None

    def forget_the_answer(self) -> None:
        """Keep the children for another answer, which saves starting Python and MPI again."""
        self._stale = set(self._sandboxes.values())

    def forget_the_ranks(self) -> None:
        self._stale |= {each for each in self._sandboxes.values() if each.ranks}

    def close(self) -> None:
        while self._sandboxes:
            self._sandboxes.popitem()[1].close()
