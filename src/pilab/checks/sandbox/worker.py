"""The child process that runs a learner's code: one for plain calls, or one for each rank."""

import faulthandler
import functools
import linecache
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import Client
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from pilab.inside.mpi.interceptor import Interceptor

WHERE_ARE_YOU = signal.SIGURG  # No MPI uses it, and it is ignored by default.
FOLDER_VARIABLE = "PILAB_SANDBOX"


@dataclass(frozen=True)
class Hello:
    """The first message from a child to the checks."""

    rank: int
    pid: int
    start_up_seconds: float


@dataclass(frozen=True)
class Raised:
    """An exception, reduced to what a learner needs."""

    kind: str
    message: str
    line: int | None  # the innermost line of the learner's file, if it was involved
    loading: bool
    module: str = ""  # in a package, the file that holds the line


class MissingName(Exception):
    """The learner's file lacks a function or variable that the checks use."""


class Unreadable(Exception):
    """What came back cannot be passed to the checks."""


@functools.cache
def mpi_interceptor() -> Interceptor:
    """Return the one interceptor of this process's MPI calls."""
    from mpi4py import MPI

    return Interceptor(MPI)


def lookup(module: ModuleType, name: str) -> Any:
    """Return a function or variable of the learner's file, whose absence is then explained."""
    if not hasattr(module, name):
        raise MissingName(name)
    return getattr(module, name)


@dataclass(frozen=True)
class Named:
    """The probe that calls a function of the file."""

    name: str
    keywords: dict[str, Any] = field(default_factory=dict)

    def __call__(self, module: ModuleType, *arguments: Any) -> Any:
        return lookup(module, self.name)(*arguments, **self.keywords)


def load(path: Path, purpose: str = "") -> ModuleType:
    """Import the file from its source: a cached .pyc can miss a quick edit."""
    name = f"{path.stem}_{purpose}" if purpose else path.stem
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    if path.suffix == ".py":
        linecache.checkcache()
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
        cloudpickle.register_pickle_by_value(module)
    return module


def describe(error: BaseException, path: Path, loading: bool) -> Raised:
    def module_of(file: str) -> str:
        return file.removeprefix(str(path)).lstrip(os.sep)

    if isinstance(error, SyntaxError) and Path(file := error.filename or "").is_relative_to(path):
        return Raised("SyntaxError", error.msg, error.lineno, loading, module_of(file))
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(path)]
    line, module = (own[-1].lineno, module_of(own[-1].filename)) if own else (None, "")
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return Raised(kind, str(error)[:500], line, loading, module)


def packed(value: object) -> bytes:
    if isinstance(value, Iterator):  # A generator is as good an answer as a list.
        value = list(value)
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise Unreadable(type(value).__name__) from error


def _forget(path: Path, search_path: list[str]) -> None:
    """Drop the answer's modules, and those beside it."""
    for name, module in list(sys.modules.items()):
        file = str(getattr(module, "__dict__", {}).get("__file__"))
        if os.path.dirname(file) == str(path.parent) or file.startswith(f"{path}{os.sep}"):
            del sys.modules[name]
    sys.path[:] = search_path
    os.chdir(tempfile.mkdtemp(dir=os.environ[FOLDER_VARIABLE]))


def _new_world(first: Any, ranks: int) -> Any:
    """Make a COMM_WORLD of that many ranks, which holds no message from an earlier call."""
    from mpi4py import MPI

    world = vars(MPI)["COMM_WORLD"] = first.Create_group(first.group.Incl(range(ranks)))
    return world


def serve(folder: Path, path: Path, with_mpi: bool) -> None:
    """Answer each request with what it returned or raised, until the checks hang up."""
    import numpy  # noqa: F401  (loaded before the learner's clock starts)

    comm = spare = None
    if with_mpi:
        from mpi4py import MPI

        comm, spare = MPI.COMM_WORLD, MPI.COMM_WORLD.Dup()
        mpi_interceptor()  # It must be there before the learner's file can keep a method.
    rank = comm.rank if comm else 0
    with (
        open(folder / f"printed.{rank}", "ab") as printed,
        open(folder / f"stack.{rank}", "w") as stack,
        open(os.devnull) as nothing,
        Client(str(folder / "socket")) as checks,
    ):
        for source, target in [(nothing, 0), (printed, 1), (printed, 2)]:
            os.dup2(source.fileno(), target)
        faulthandler.enable(stack)
        faulthandler.register(WHERE_ARE_YOU, stack)
        sys.argv = [str(path)]
        os.environ[FOLDER_VARIABLE] = str(folder)
        checks.send(Hello(rank, os.getpid(), time.thread_time()))
        module, search_path = None, sys.path[:]
        while request := checks.recv_bytes():
            probe, arguments = cloudpickle.loads(request)
            if probe is None:  # another answer, or another number of ranks
                _forget(path, search_path)
                module, (path, ranks) = None, arguments
                comm = _new_world(spare, ranks) if ranks else None
                checks.send(None)
                continue
            try:
                module = module or load(path)
                reply = packed(probe(module, *([comm] if comm else []), *arguments))
            except BaseException as error:  # sys.exit() too
                reply = packed(describe(error, path, loading=module is None))
            checks.send_bytes(reply)


# Once a dump of the stack holds this, all the learner's lines in it have been written.
STACK_END = f" in {serve.__name__}\n"


def main() -> None:
    folder, path, mode = sys.argv[1:]
    serve(Path(folder), Path(path), with_mpi=mode == "mpi")
