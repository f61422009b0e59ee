"""Which of mpi4py's methods can be listened to, what each does, and where its arguments are."""

import inspect
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, Literal

# The first four are calls on a communicator. An "other" call communicates or waits through
# a request, a message, a window or a file. A "local" call does neither.
Role = Literal["send", "receive", "exchange", "collective", "other", "local"]

# The patterns match whole names, in either case: `Send` takes a buffer, and `send` pickles.
_MAKES_COMMUNICATOR = (
    "i?dup(_with_info)?|clone|split(_type)?|sub|merge|spawn(_multiple)?|accept|connect"
    "|create(_group|_cart|_graph|_dist_graph(_adjacent)?|_intercomm)?"
)
_COLLECTIVE = (
    "i?(neighbor_)?(barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?|(all)?reduce"
    "|reduce_scatter(_block)?|(ex)?scan)(_init)?"
)
_PROBES = "i?m?probe"
_COMPLETES = "(wait|test)(any|all|some)?"
_STARTS = "start(all)?"
_POLLS = "test(any|all|some)?|im?probe|get_status(_any|_all|_some)?|parrived"
_METHODS_OF_CLASSES: dict[str, dict[Role, str]] = {
    "Comm": {
        "send": "i?[bsr]?send(_init)?|psend_init",
        "receive": f"i?recv(_init)?|precv_init|{_PROBES}",
        "exchange": "i?sendrecv(_replace)?",
        "collective": f"{_COLLECTIVE}|{_MAKES_COMMUNICATOR}|disconnect",
        "local": "shift|free",
    },
    "Request": {"other": f"{_COMPLETES}|{_STARTS}|{_POLLS}", "local": "cancel|free"},
    "Message": {"other": "i?recv|i?probe"},
    "Win": {
        "other": "create(_dynamic)?|allocate(_shared)?|r?(put|get|accumulate|get_accumulate)"
        "|fetch_and_op|compare_and_swap|fence|start|complete|post|wait|test|(un)?lock(_all)?"
        "|flush(_local)?(_all)?|sync|(?-i:Free)"  # `free` only calls `Free`.
    },
    "File": {"other": "open|close|set_view|set_size|preallocate|sync|i?(read|write).*"},
}
_FUNCTIONS = ("Finalize", "Detach_buffer", "Flush_buffer")


@dataclass(frozen=True, slots=True)
class Parameter:
    """One parameter of a method. `self` or `cls` is at position 0."""

    name: str
    position: int
    default: Any  # None if it has none


@dataclass(frozen=True, eq=False)
class Method:
    """One of mpi4py's methods, or one of its module's functions."""

    owner: Any  # its class, or the module
    family: str  # the name of its topmost class, such as "Comm", or "" for a function
    name: str
    role: Role
    function: Callable[..., Any]  # mpi4py's own, which no listener hears

    def _is(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.name, re.IGNORECASE))

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        parameters = {}
        for position, each in enumerate(inspect.signature(self.function).parameters.values()):
            default = None if each.default is each.empty else each.default
            parameters[each.name] = Parameter(each.name, position, default)
        return parameters

    def parameter(self, *names: str) -> Parameter | None:
        """Return the first of these parameters that the method has."""
        return next((self.parameters[name] for name in names if name in self.parameters), None)

    @property
    def pickles(self) -> bool:
        """Whether it deals in Python objects, and not in buffers."""
        return self.name.islower()

    @property
    def polls(self) -> bool:
        """Whether it asks if something has happened, without waiting for it."""
        return self._is(_POLLS)

    @property
    def probes(self) -> bool:
        """Whether it looks for a message without receiving it."""
        return self._is(_PROBES)

    @property
    def is_nonblocking(self) -> bool:
        """Whether it starts something, and returns a request by which to complete it."""
        return self._is("i.*|r(put|get|accumulate|get_accumulate)") and not self.probes

    @property
    def is_persistent(self) -> bool:
        """Whether it returns a request that does nothing until it is started."""
        return self.name.endswith("_init")

    @property
    def starts_requests(self) -> bool:
        return self.family == "Request" and self._is(_STARTS)

    @property
    def completes_requests(self) -> bool:
        return self.family == "Request" and self._is(_COMPLETES)

    @property
    def makes_communicator(self) -> bool:
        return self.family == "Comm" and self._is(_MAKES_COMMUNICATOR)

    @property
    def peer(self) -> Parameter | None:
        """The rank that it waits for, or else the one that it sends to."""
        return self.parameter("source", "dest") if self.family == "Comm" else None

    @property
    def tag(self) -> Parameter | None:
        """The tag that goes with `peer`, or a collective's root."""
        return self.parameter("recvtag", "tag", "root")

    @property
    def buffers(self) -> list[Parameter]:
        """The buffer that is this rank's part of the message, then its stand-in under IN_PLACE."""
        if self.pickles:
            return []
        sent, received = self.parameter("sendbuf", "buf", "origin"), self.parameter("recvbuf")
        in_order = (received, sent) if self._is("i?scatter.*") else (sent, received)
        return [each for each in in_order if each]


def methods_of(mpi: ModuleType) -> Iterator[Method]:
    """Yield each catalogued method of the module `mpi4py.MPI`, once for each class that has it."""
    classes = {each for each in vars(mpi).values() if isinstance(each, type)}
    for family, patterns in _METHODS_OF_CLASSES.items():
        for owner in (each for each in classes if issubclass(each, getattr(mpi, family))):
            for name, member in list(vars(owner).items()):
                for role, pattern in patterns.items():
                    if re.fullmatch(pattern, name, re.IGNORECASE):
                        yield Method(owner, family, name, role, getattr(member, "__func__", member))
    for name in _FUNCTIONS:
        yield Method(mpi, "", name, "other", getattr(mpi, name))
