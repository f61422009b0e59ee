"""What pilab needs of CPython and its standard library beyond their documented interfaces."""

from __future__ import annotations

import ctypes
import functools
import gc
import opcode
import runpy
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from importlib.machinery import SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any

# `threading` makes its plain locks, those within conditions and queues too, through these names.
LOCK_MAKERS = ("Lock", "_allocate_lock")
CAN_PAUSE_TRACING = hasattr(getattr(ctypes, "pythonapi", None), "PyThreadState_EnterTracing")


def run_module_in_main(name: str | None) -> None:
    """Do what `python -m NAME` does, or with no name, run the folder that is first on sys.path.

    The public `run_module` would put the old `__main__` back afterwards.
    """
    vars(runpy)["_run_module_as_main"](name or "__main__", alter_argv=name is not None)


def compile_scripts_with(compiler: Callable[..., CodeType]) -> None:
    """Replace the `compile` with which `runpy.run_path` loads a script, as workers do."""
    vars(runpy)["compile"] = compiler


def before_loading_source(action: Callable[[str], None]) -> None:
    """Call `action(path)` just before a module is read, from its source or from its cache."""
    path_stats = SourceFileLoader.path_stats

    def act_and_stat(loader: SourceFileLoader, path: str) -> object:
        action(path)
        return path_stats(loader, path)

    SourceFileLoader.path_stats = act_and_stat  # type: ignore[method-assign, assignment]


def replace_member(owner: Any, name: str, function: Callable[..., Any]) -> None:
    """Replace a module's function, or a method of a compiled class, where `setattr` is refused."""
    if isinstance(owner, ModuleType):
        setattr(owner, name, function)
        return
    (members,) = gc.get_referents(vars(owner))
    members[name] = classmethod(function) if isinstance(members[name], classmethod) else function
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def tracing_switches() -> tuple[Callable[[], None], Callable[[], None]]:
    """Return two functions, which pause and resume the tracing of this thread."""
    api = ctypes.pythonapi
    get_state = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_Get", api))
    state = ctypes.c_void_p.from_param(get_state())
    pause, resume = api["PyThreadState_EnterTracing"], api["PyThreadState_LeaveTracing"]
    pause.restype = resume.restype = None
    return functools.partial(pause, state), functools.partial(resume, state)


def function_name(code: CodeType) -> str:
    """Return a name such as `Grid.step`. Python 3.10 knows only `step`."""
    qualified: str = getattr(code, "co_qualname", "")
    return qualified if qualified.endswith(code.co_name) else code.co_name  # It was renamed.


def is_import_machinery(file: str) -> bool:
    """Say whether frames from this file are Python's own work of importing a module."""
    return file.startswith("<frozen importlib")


def is_program_runner(file: str) -> bool:
    """Say whether frames from this file are Python's own work of starting a program."""
    return file == runpy.run_path.__code__.co_filename


def is_entering(frame: FrameType) -> bool:
    """Say whether a function has only just been called or resumed, and has done nothing yet."""
    at = frame.f_lasti
    return at < 0 or frame.f_code.co_code[at] == opcode.opmap.get("RESUME")


def event_loop_run_by(frame: FrameType) -> Any:
    """Return the loop if this is the frame in which asyncio runs one, and otherwise None."""
    # Another thread may be halfway through importing asyncio.
    loop_class = getattr(sys.modules.get("asyncio"), "BaseEventLoop", None)
    if loop_class and frame.f_code is loop_class.run_forever.__code__:
        return frame.f_locals["self"]
    return None


def awaiting_frames(step: Any) -> Iterator[FrameType]:
    """Yield a coroutine's frame, then the frame of what it awaits, and so on."""
    while True:
        if type(step) is _next_item_type():  # No attribute leads from it to its generator.
            step = gc.get_referents(step)[0]
        # Attributes are tested and not types, because a compiled coroutine has them too.
        if frame := getattr(step, "cr_frame", None):
            step = step.cr_await
        elif frame := getattr(step, "ag_frame", None):
            step = step.ag_await
        else:
            return
        yield frame


@functools.cache
def _next_item_type() -> type:
    """Return the type of what `async for` awaits to get an asynchronous generator's next item."""

    async def generator() -> AsyncIterator[None]:
        yield

    next_item: Any = generator().__anext__()
    next_item.close()
    return type(next_item)


def waits_for_a_thread_to_end(innermost: FrameType) -> bool:
    """Say whether a thread whose innermost frame is this one can do nothing until another ends."""
    if innermost.f_globals.get("__name__") != "threading":
        return False
    has_limit = innermost.f_locals.get("timeout") not in (None, -1)
    waits = ("join", "_wait_for_tstate_lock", "_shutdown")
    return innermost.f_code.co_name in waits and not has_limit
