"""One call of an mpi4py method, and how to read its arguments and its result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import FrameType
from typing import Any

from pilab.inside.mpi.catalogue import Method, Parameter


@dataclass(slots=True, eq=False)
class Call:
    """A call on its way to mpi4py. A listener may change its arguments and its `function`.

    It keeps the program's arrays and variables alive, so a listener should not keep it.
    """

    method: Method
    function: Callable[..., Any]  # what will be called in the end
    args: tuple[Any, ...]  # The first is the communicator, the request or the class.
    kwargs: dict[str, Any]
    frame: FrameType  # the caller's

    def get(self, parameter: Parameter | None) -> Any:
        """Return an argument however it was passed, or None for a parameter that is lacking."""
        if parameter is None:
            return None
        if parameter.position < len(self.args):
            return self.args[parameter.position]
        return self.kwargs.get(parameter.name, parameter.default)

    def __getitem__(self, name: str) -> Any:
        return self.get(self.method.parameters.get(name))

    def __setitem__(self, name: str, value: Any) -> None:
        position = self.method.parameters[name].position
        if position < len(self.args):
            self.args = (*self.args[:position], value, *self.args[position + 1 :])
        else:
            self.kwargs[name] = value

    @property
    def requests(self) -> Sequence[Any]:
        """The requests that a call such as `request.Wait()` or `Waitall(requests)` is about."""
        if self.method.family != "Request":
            return ()
        return self["requests"] if "requests" in self.method.parameters else self.args[:1]

    def completed(self, result: Any) -> Sequence[int]:
        """Return the positions in `requests` of those that a wait or a test has found complete."""
        name, everyone = self.method.name.lower(), range(len(self.requests))
        if name in ("wait", "waitall"):
            return everyone
        answer = result[0] if type(result) is tuple else result
        if name.endswith("any"):
            return [answer] if answer >= 0 else []
        if name.endswith("some"):
            return answer or []
        return everyone if answer else []


def found_nothing(answer: Any) -> bool:
    """Say whether a poll's answer, in any of mpi4py's forms, means "not yet"."""
    if type(answer) is tuple:  # It is a flag beside an index or a message, or else two lists.
        return answer[0] is False or answer[0] == [] or (answer[1] is False and answer[0] < 0)
    return answer is False or answer is None or answer == []


def message_bytes(message: Any) -> int:
    """Return the size of a buffer, or of a specification such as [buffer, count, datatype]."""
    if (size := getattr(message, "nbytes", None)) is not None:
        return int(size)
    if not isinstance(message, list | tuple):
        try:
            return memoryview(message).nbytes
        except TypeError:
            return 0
    data, *rest = message
    datatype = rest.pop() if rest and is_datatype(rest[-1]) else None
    count: Any = rest[0] if rest else None
    if isinstance(count, tuple) and len(count) == 2:  # These are the counts and displacements.
        count = count[0]
    if count is None or isinstance(datatype, list | tuple):
        return message_bytes(data)
    items = sum(count) if hasattr(count, "__len__") else count
    return int(items) * int(getattr(datatype, "size", None) or getattr(data, "itemsize", 1))


def is_datatype(item: Any) -> bool:
    """Say whether an item of a specification such as [buffer, count, datatype] is its type."""
    if isinstance(item, list | tuple):  # Alltoallw takes one for each rank.
        return bool(item) and is_datatype(item[0])
    return isinstance(item, str) or hasattr(item, "Get_extent")
