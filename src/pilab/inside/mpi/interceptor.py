"""Passes each call of a catalogued mpi4py method through a chain of listeners.

The methods are replaced inside mpi4py's own classes, so every object keeps its type and identity:
it passes `isinstance`, pickles, and can be handed to compiled code, or have come from there.
"""

import functools
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Protocol

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method, methods_of
from pilab.inside.private.cpython import CAN_PAUSE_TRACING, replace_member, tracing_switches

Handler = Callable[[Call], Any]


class Listener(Protocol):
    def handler(self, method: Method, proceed: Handler) -> Handler:
        """Return the function that is to handle this method's calls, or `proceed` to ignore them.

        A handler gets a call before it is made, and returns the result that the program sees.
        `proceed(call)` passes the call to the later listeners and then to mpi4py. A handler may
        change the call first, or make other calls in its place, through `unheard`.
        """


class Interceptor:
    """Replaces the methods for the rest of the process's life, so a process needs only one.

    With `untraced`, a line profiler does not follow the listeners, which it would slow greatly.
    """

    def __init__(self, mpi: ModuleType, untraced: bool = False) -> None:
        self._listeners: list[Listener] = []
        self._handlers: dict[Method, Handler] = {}
        self._tracing = _Tracing() if untraced and CAN_PAUSE_TRACING else _TracingLeftOn()
        for method in list(methods_of(mpi)):
            replace_member(method.owner, method.name, self._replacement(method))

    def add(self, listener: Listener) -> None:
        """Add a listener. Those that were added earlier see a call first, and its result last."""
        self._listeners.append(listener)
        self._handlers.clear()

    def remove(self, listener: Listener) -> None:
        self._listeners.remove(listener)
        self._handlers.clear()

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """Add a listener until the block ends."""
        self.add(listener)
        try:
            yield
        finally:
            self.remove(listener)

    def _chain(self, method: Method) -> Handler:
        handler: Handler = _make_call
        for listener in reversed(self._listeners):
            handler = listener.handler(method, handler)
        self._handlers[method] = handler
        return handler

    def _replacement(self, method: Method) -> Callable[..., Any]:
        function, handlers, tracing = method.function, self._handlers, self._tracing

        def intercepted(*args: Any, **kwargs: Any) -> Any:
            tracing.pause()
            try:
                frame = sys._getframe(1)
            except ValueError:  # No Python code called it, as with atexit.register(MPI.Finalize).
                frame = sys._getframe()
            try:
                handler = handlers.get(method) or self._chain(method)
                return handler(Call(method, function, args, kwargs, frame))
            finally:
                tracing.resume()

        # A dump of the stack now shows which method it is.
        intercepted.__code__ = intercepted.__code__.replace(co_name=method.name)
        return functools.wraps(function)(intercepted)


def _make_call(call: Call) -> Any:
    return call.function(*call.args, **call.kwargs)


class _Tracing(threading.local):
    def __init__(self) -> None:
        self.pause, self.resume = tracing_switches()


class _TracingLeftOn:
    def pause(self) -> None:
        pass

    def resume(self) -> None:
        pass


def unheard(method: Any) -> Callable[..., Any]:
    """Return mpi4py's own function, as in `unheard(MPI.Comm.Ssend)(comm, data, 0)`."""
    function: Callable[..., Any] = method.__wrapped__
    return function


def mpi_call_in(stack: Sequence[tuple[str, str, int]]) -> str | None:
    """Name the MPI call in a dumped stack: files, functions and lines, the innermost first."""
    ours = (function for file, function, _ in reversed(stack) if file == __file__)
    return next((function for function in ours if _is_a_method_name(function)), None)


def _is_a_method_name(function: str) -> bool:
    """Tell a replaced method's name from those of this file's own functions."""
    return function.isidentifier() and function not in {*globals(), *vars(Interceptor)}
