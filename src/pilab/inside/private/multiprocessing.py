"""What pilab needs of `multiprocessing`, and of its copies, beyond their documented interfaces."""

import _thread
import os
import runpy
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from pilab.inside import start
from pilab.inside.imports import after_import

PACKAGES = ("multiprocessing", "multiprocess")
# Each of these has `get_preparation_data`, whose result a new worker unpickles before all else.
SPAWN_MODULES = (
    *(f"{package}.spawn" for package in PACKAGES),
    "joblib.externals.loky.backend.spawn",
    "loky.backend.spawn",
)
_REPEATS = 4  # Python sleeps through a signal that comes just as it begins to wait for a lock.
_WAITING_FILES = tuple(
    f"/{package}/{name}.py"
    for package in (*PACKAGES, "loky/backend")
    for name in ("connection", "queues", "synchronize")
)


def waits_for_a_task(file: str) -> bool:
    """Say whether a worker whose innermost frame is from this file has nothing to do."""
    return file.endswith(_WAITING_FILES)


def runs_a_task(stack: Sequence[tuple[str, str, int]]) -> bool:
    """Say whether these files, functions and lines are those of a pool's thread that is at work."""
    return any(
        file.endswith("concurrent/futures/thread.py") and function.endswith("run")
        for file, function, _ in stack
    )


def mark_attaching_to_shared_memory() -> None:
    """Make a stack show whether `SharedMemory` opens a block that exists, or makes one."""

    def mark(shared_memory: ModuleType) -> None:
        initialise = shared_memory.SharedMemory.__init__

        def attach(*args: Any, **kwargs: Any) -> None:
            initialise(*args, **kwargs)

        def choose(block: Any, name: Any = None, create: Any = False, *a: Any, **k: Any) -> None:
            (initialise if create else attach)(block, name, create, *a, **k)

        shared_memory.SharedMemory.__init__ = choose

    after_import("multiprocessing.shared_memory", mark)


def attaches_to_shared_memory(stack: Sequence[tuple[str, str, int]]) -> bool:
    """Say whether these files, functions and lines map a block that was made before."""
    return any(
        (file, function) == (__file__, "attach")
        or (file.endswith("/heap.py") and function == "rebuild_arena")
        for file, function, _ in stack
    )


def forks_workers(file: str) -> bool:
    """Say whether a frame from this file is the one at which a worker leaves its parent."""
    return os.path.basename(file) == "popen_fork.py"


class _CalledOnUnpickling:
    def __init__(self, function: Callable[..., object], *arguments: object) -> None:
        self.call = function, arguments

    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]:
        return self.call


def call_in_spawned_workers(function: Callable[..., object], *arguments: object) -> None:
    """Have each worker that is not a plain fork call the function before it imports the script."""
    calls = [
        _CalledOnUnpickling(runpy.run_path, start.__file__),  # This makes pilab importable.
        _CalledOnUnpickling(function, *arguments),
    ]

    def add_calls(spawn: ModuleType) -> None:
        prepare = spawn.get_preparation_data

        def prepare_with_calls(*args: Any, **kwargs: Any) -> dict[str, Any]:
            return {**prepare(*args, **kwargs), "pilab": calls}

        vars(spawn)["get_preparation_data"] = prepare_with_calls

    for name in SPAWN_MODULES:
        after_import(name, add_calls)


def call_in_fork_servers(function: Callable[..., object], *arguments: object) -> None:
    """Have a fork server call the function before it imports the script, as newer Pythons do."""
    first = (
        f"import runpy; runpy.run_path({start.__file__!r}); "
        f"import {function.__module__} as called; called.{function.__name__}(*{arguments!r}); "
    )

    def add_call(util: ModuleType) -> None:
        spawn = util.spawnv_passfds

        def spawn_with_call(path: str, words: list[Any], *rest: Any) -> object:
            servers = (
                at for at, word in enumerate(words) if ".forkserver import main" in str(word)
            )
            if (at := next(servers, None)) is not None:
                words = [*words[:at], first + words[at], *words[at + 1 :]]
            return spawn(path, words, *rest)

        vars(util)["spawnv_passfds"] = spawn_with_call

    for package in PACKAGES:
        after_import(f"{package}.util", add_call)


def warn_before_terminating(warning: int, seconds: float) -> None:
    """Have `terminate()` send this signal at once, and its own only to a worker that lingers."""

    def warn(worker: Any) -> None:
        if worker.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(worker.pid, warning)

    def add_warning(popen_fork: ModuleType) -> None:
        terminate = popen_fork.Popen.terminate

        def insist(worker: Any, pause: Callable[[float], object]) -> None:
            for step in [*[warn] * _REPEATS, terminate]:  # Neither touches a worker that has ended.
                pause(seconds / (_REPEATS + 1))
                step(worker)

        def warn_and_terminate(worker: Any) -> None:
            if worker.returncode is None:
                warn(worker)
                try:
                    _thread.start_new_thread(insist, (worker, time.sleep))
                except RuntimeError:  # No thread can start while Python exits.
                    insist(worker, worker.wait)

        popen_fork.Popen.terminate = warn_and_terminate

    for package in PACKAGES:
        after_import(f"{package}.popen_fork", add_warning)
