"""What pilab needs of line_profiler beyond its documented interface."""

import dis
import importlib
import itertools
import os
import sys
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

_serial_numbers = itertools.count()


def import_line_profiler() -> ModuleType:
    """Import it so that it leaves the place of Python's one profiler free, for cProfile."""
    is_chosen = "LINE_PROFILER_CORE" in os.environ
    os.environ.setdefault("LINE_PROFILER_CORE", "legacy")
    try:
        return importlib.import_module("line_profiler")
    finally:
        if not is_chosen:
            del os.environ["LINE_PROFILER_CORE"]


def add_code(profiler: Any, code: CodeType) -> CodeType:
    """Make code known to a LineProfiler, which takes only functions. Returns the code to run."""
    cells = tuple(CellType() for _ in code.co_freevars)
    holder = FunctionType(code.replace(co_code=code.co_code + _padding()), {}, closure=cells)
    profiler.add_function(holder)  # It may give the holder a marked copy of the code.
    return holder.__code__


def enable_in_new_thread(profiler: Any) -> None:
    """Switch a LineProfiler on in a thread that has just started."""
    sys.settrace(None)
    profiler.enable_by_count()
    # It remembers threads by their ids, which are used again. It then takes
    # this thread for an earlier one, in which it was on already.
    if sys.gettrace() is None:
        profiler.disable()
        profiler.enable()


def _padding() -> bytes:
    """Return instructions that never run, and that make the bytecode unlike any other.

    line_profiler tells functions apart by their bytecode. Its own padding grows by one instruction
    with each function that looks like an earlier one, which is slow for many.
    """
    digits = next(_serial_numbers).to_bytes(3, "little") + b"\1\0"
    return b"".join(bytes([dis.opmap["NOP"], digit]) for digit in digits)
