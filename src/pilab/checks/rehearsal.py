"""Shows how an MPI answer shares its work, whatever it does with the results afterwards.

The ranks run one after another in one process, so a mistake in a later step cannot hang them.
"""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from types import ModuleType
from typing import Any

from pilab.checks.sandbox.worker import lookup

Arguments = tuple[Any, ...]
SKIPPED_CALLS = ("reduce", "allreduce", "gather", "allgather", "send", "barrier")


class _LoneRank:
    """A communicator that passes on what rank 0 hands out, and collects nothing."""

    def __init__(self, rank: int, size: int, handed_out: list[Any]) -> None:
        self.rank, self.size = rank, size
        self._handed_out, self._received = handed_out, iter(handed_out)

    def Get_rank(self) -> int:
        return self.rank

    def Get_size(self) -> int:
        return self.size

    def bcast(self, obj: Any = None, root: int = 0) -> Any:
        if self.rank == 0:
            self._handed_out.append(obj)
        return next(self._received)

    def scatter(self, sendobj: Any = None, root: int = 0) -> Any:
        return self.bcast(sendobj)[self.rank]

    def __getattr__(self, name: str) -> Callable[..., int]:
        if name.lower() not in SKIPPED_CALLS:
            raise AttributeError(name)
        return lambda *_, **__: 0


def rehearsed_calls(
    module: ModuleType,
    name: str,
    size: int,
    action: Callable[[Any], object],
    ranks: Iterable[int] | None = None,
) -> list[list[Arguments]]:
    """Run `action(comm)` as each of `size` ranks, and list each one's calls of the named function.

    Any error ends a rank's turn in silence, so trust only a result that is right. A rank whose
    call of the function fails has no calls listed. With `ranks`, only those take a turn: rank 0
    must come first, if it hands something out.
    """
    function = lookup(module, name)
    calls: list[list[Arguments]] = []
    handed_out: list[Any] = []

    def noting(*arguments: Any, **keywords: Any) -> Any:
        earlier, calls[-1] = calls[-1], []
        value = function(*arguments, **keywords)
        calls[-1] = [*earlier, inspect.signature(function).bind(*arguments, **keywords).args]
        return value

    setattr(module, name, noting)
    for rank in range(size) if ranks is None else ranks:
        calls.append([])
        with suppress(Exception, SystemExit):
            action(_LoneRank(rank, size, handed_out))
    setattr(module, name, function)
    return calls
