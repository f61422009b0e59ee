"""Runs a program as `__main__`, in the way that Python itself does."""

from __future__ import annotations

import builtins
import os
import pkgutil
import runpy
import signal
import sys
from collections.abc import Callable, Sequence
from types import CodeType, ModuleType, TracebackType

from pilab.inside import is_ours
from pilab.inside.private.cpython import run_module_in_main
from pilab.inside.private.mpi4py import abort_at_exit


def compile_script(path: str) -> CodeType:
    """Return the code of a source file, or of a .pyc file."""
    with open(path, "rb") as file:
        if path.endswith(".pyc") and isinstance(code := pkgutil.read_code(file), CodeType):
            return code
        return compile(file.read(), path, "exec", dont_inherit=True)


class Program:
    """What follows Python's own flags: a path, `-m MODULE` or `-c CODE`, and then its arguments.

    A script is compiled at once, by `load`, so that a caller can leave that time out.
    """

    def __init__(
        self, words: Sequence[str], load: Callable[[str], CodeType] = compile_script
    ) -> None:
        self.argv = list(words)
        self.code: CodeType | None = None
        self.module: str | None = None
        self.names: dict[str, object] = {"__builtins__": builtins}
        path_is_safe = sys.flags.isolated or getattr(sys.flags, "safe_path", False)
        if words[0] == "-m":
            self.module, home = self.argv.pop(1), os.getcwd()
        elif words[0] == "-c":
            self.code, home = compile(self.argv.pop(1), "<string>", "exec", dont_inherit=True), ""
        elif pkgutil.get_importer(path := os.path.abspath(words[0])):  # a folder or a zip file
            home, path_is_safe = path, False
        else:
            self.code, home = load(path), os.path.dirname(os.path.realpath(path))
            self.names["__file__"] = self.code.co_filename
        self.first_on_path = [] if path_is_safe else [home]

    def run(self) -> None:
        """Run it in a new `__main__` module, which stays in place for its threads and workers."""
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(self.names)
        sys.argv = self.argv
        sys.path[:0] = self.first_on_path
        if self.code:
            exec(self.code, vars(main))
        else:
            run_module_in_main(self.module)


def failure_in(run: Callable[[], object]) -> BaseException | None:
    """Call the function, and return the exception that ended it, unless that means success."""
    try:
        run()
    except SystemExit as ending:
        return None if ending.code in (None, 0) else ending
    except BaseException as error:
        return error.with_traceback(_without_our_frames(error.__traceback__))
    return None


def _without_our_frames(traceback: TracebackType | None) -> TracebackType | None:
    kept = []
    while traceback:
        frame = traceback.tb_frame
        if not is_ours(frame.f_code.co_filename) and frame.f_globals is not vars(runpy):
            kept.append(traceback)
        traceback = traceback.tb_next
    for each in reversed(kept):
        each.tb_next, traceback = traceback, each
    return traceback


def exit_status(failure: BaseException) -> int:
    """Return the status with which a program that failed in this way exits."""
    if isinstance(failure, SystemExit) and isinstance(failure.code, int):
        return failure.code
    return 1


def print_failure(failure: BaseException) -> None:
    """Print what Python would print."""
    if not isinstance(failure, SystemExit):
        sys.excepthook(type(failure), failure, failure.__traceback__)
    elif not isinstance(failure.code, int):
        print(failure.code, file=sys.stderr)


def run_guarded(*words: str) -> None:
    """Run the program on one rank. If it fails, end the other ranks, which would wait for ever."""
    failure = failure_in(lambda: Program(words).run())
    if failure is None:
        return
    print_failure(failure)
    status, mpi = exit_status(failure), sys.modules.get("mpi4py.MPI")
    if mpi and mpi.Is_initialized():
        abort_at_exit(status)
    elif os.environ.get("PMI_SIZE", "1") != "1":
        # Before MPI has started, MPICH's launcher notices only a death by signal.
        print(f"A rank failed with exit status {status}.", file=sys.stderr, flush=True)
        os.kill(os.getpid(), signal.SIGTERM)
    sys.exit(status)
