"""Has MPI take every liberty that its standard allows, so that nothing works by luck.

A send waits for its receive, however small it is, and a collective call waits for every rank.
A non-blocking receive fills its buffer only when it is waited for, and until then the buffer
holds NaN. The rules are `pilab verify`'s.
"""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

from pilab.checks.result import Result
from pilab.checks.sandbox.observed import observing
from pilab.checks.sandbox.worker import mpi_interceptor
from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler, unheard
from pilab.verify.rules import finding_for

SYNCHRONOUS = {"Send": "Ssend", "send": "ssend", "Isend": "Issend", "isend": "issend"}


@dataclass(frozen=True)
class NotedCall:
    """One send, receive, collective call, wait or test that an action made."""

    name: str
    size: int  # of its arguments, in bytes
    observed: Any  # what `observe` returned as the call began


@dataclass
class StrictRun:
    """What one rank's action returned, which calls it made, and which rules it broke."""

    value: Any = None
    calls: list[NotedCall] = field(default_factory=list)
    broken_rules: list[str] = field(default_factory=list)

    @property
    def pickled_bytes(self) -> int:
        return sum(call.size for call in self.calls if call.name.islower())


class _Detour(NamedTuple):
    """A non-blocking receive, for which MPI fills a private copy of the program's array."""

    request: Any
    visible: memoryview
    private: Any


class _NullRank(int):
    """MPI.PROC_NULL, told apart from a `rank - 1` that equals it in MPICH and not in Open MPI."""


def _size(argument: Any) -> int:
    if isinstance(argument, list | tuple):
        return sum(map(_size, argument))
    try:
        return int(getattr(argument, "nbytes", None) or len(pickle.dumps(argument)))
    except (TypeError, ValueError, pickle.PicklingError):  # It is one of MPI's own objects.
        return 0


class _StrictMpi:
    """The listener that takes the liberties, and notes the calls."""

    def __init__(self, mpi: ModuleType, observe: Callable[[], Any]) -> None:
        self.mpi, self.observe = mpi, observe
        self.run = StrictRun()
        self.detours: list[_Detour] = []

    def handler(self, method: Method, proceed: Handler) -> Handler:
        if method.name == "Shift":
            return lambda call: tuple(_NullRank(n) if n < 0 else n for n in proceed(call))
        if method.completes_requests:
            return lambda call: self._complete(call, proceed)
        is_message = method.role not in ("other", "local")
        if is_message and not (method.probes or method.is_persistent or method.makes_communicator):
            return lambda call: self._communicate(call, proceed)
        return proceed

    def _communicate(self, call: Call, proceed: Handler) -> Any:
        method = call.method
        if type(dest := call["dest"]) is int and dest < 0:
            raise ValueError(f"there is no rank {dest} to send to. Nobody is MPI.PROC_NULL")
        size = _size([*call.args[1:], *call.kwargs.values()])
        self.run.calls.append(NotedCall(method.name, size, self.observe()))
        if method.name in SYNCHRONOUS:
            call.function = unheard(getattr(method.owner, SYNCHRONOUS[method.name]))
        if method.role == "collective" and not method.is_nonblocking:
            call.function = partial(self._when_all_have_come, call.function)
        if method.name == "Irecv" and call["source"] != self.mpi.PROC_NULL:
            return self._receive_into_a_copy(call, proceed)
        return proceed(call)

    def _when_all_have_come(
        self, collective: Callable[..., Any], comm: Any, *arguments: Any, **keywords: Any
    ) -> Any:
        """Wait first, since an MPI may not miss a rank that has nothing to send or receive."""
        unheard(self.mpi.Comm.Barrier)(comm)
        return collective(comm, *arguments, **keywords)

    def _receive_into_a_copy(self, call: Call, proceed: Handler) -> Any:
        """Swap the call's array for a copy, unless a count or a type may select only a part."""
        message = call["buf"]
        array, *rest = message if isinstance(message, list | tuple) else [message]
        whole = all(getattr(item, "is_predefined", False) for item in rest)
        if not (whole and hasattr(array, "dtype")):
            return proceed(call)
        visible, private = memoryview(self.mpi.buffer(array)), array.copy("K")
        visible[:] = b"\xff" * array.nbytes  # These bytes are NaN in every float type.
        call["buf"] = [private, *rest] if rest else private
        self.detours.append(_Detour(proceed(call), visible, private))
        return self.detours[-1].request

    def _complete(self, call: Call, proceed: Handler) -> Any:
        self.run.calls.append(NotedCall(call.method.name, 0, self.observe()))
        result = proceed(call)
        completed = {id(call.requests[index]) for index in call.completed(result)}
        for request, visible, private in self.detours:
            if id(request) in completed:
                visible[:] = self.mpi.buffer(private)
        self.detours = [each for each in self.detours if id(each.request) not in completed]
        return result


@contextmanager
def _replaced(real: Any, stand_in: Any, *modules: ModuleType) -> Iterator[None]:
    """Replace an object under every name that it has in the modules, until the block ends."""
    places = [
        (vars(module), name)
        for module in modules
        for name, value in vars(module).items()
        if value is real
    ]
    for names, name in places:
        names[name] = stand_in
    try:
        yield
    finally:
        for names, name in places:
            names[name] = real


def strictly(
    module: ModuleType,
    comm: Any,
    action: Callable[[Any], Any],
    size: int | None = None,
    observe: Callable[[], Any] = lambda: None,
) -> StrictRun | None:
    """Call `action(comm)` in a probe, on the first `size` ranks or on all. Others return None."""
    from mpi4py import MPI

    with observing(module, comm) as seen:
        team = comm.Split(0 if comm.rank < (size or comm.size) else MPI.UNDEFINED)
        if not team:
            return None
        strict = _StrictMpi(MPI, observe)
        with (
            mpi_interceptor().listening(strict),
            _replaced(MPI.COMM_WORLD, team, MPI, module),
            _replaced(MPI.PROC_NULL, _NullRank(MPI.PROC_NULL), MPI, module),
        ):
            strict.run.value = action(team)
        seen.observer.finish()
    findings = (finding_for(broken, comm.rank) for broken in seen.broken_rules)
    errors = (each for each in findings if each.severity == "error")
    strict.run.broken_rules = [f"{each.happened} {each.matters}" for each in errors]
    return strict.run


def values_of(runs: list[StrictRun | None]) -> list[Any]:
    """List what each rank that took part returned."""
    return [run.value for run in runs if run]


def within_the_rules(result: Result) -> Result:
    """Fail if a rank broke a rule. Otherwise, return the result with each rank's own value."""
    for rank, run in enumerate(result.value):
        for rule in run.broken_rules if run else []:
            got = f"a call on rank {rank} that can work only by luck"
            result.fail("calls that work under any MPI", rule, got)
    return replace(result, value=values_of(result.value))
