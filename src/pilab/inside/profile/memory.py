"""Has memray follow this process's allocations, and reads who held what at their peak."""

import _thread
import logging
import os
import resource
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import memray

from pilab.inside import is_ours
from pilab.inside.mpi.interceptor import mpi_call_in
from pilab.inside.private.cpython import is_import_machinery
from pilab.inside.private.multiprocessing import attaches_to_shared_memory
from pilab.inside.profile.records import LOCAL_RANK_VARIABLES, CodeLine, MemoryPeak

NOWHERE = CodeLine("", "", 0)


class MemoryTracker:
    """Tracks this process. A fork is tracked afresh, in a file named with its process id."""

    def __init__(self, owns: Callable[[str], bool], folder: Path) -> None:
        self.owns, self.pid = owns, os.getpid()
        vars(memray)["set_log_level"](logging.CRITICAL)  # It warns about libraries' symbols.
        folder.mkdir(exist_ok=True)
        self.file = str(folder / uuid.uuid4().hex)
        self.tracker = memray.Tracker(
            destination=memray.FileDestination(self.file, compress_on_exit=False),
            file_format=memray.FileFormat.AGGREGATED_ALLOCATIONS,
            memory_interval_ms=1000,
            follow_fork=True,
        )
        # memray cuts from the stacks of the thread that starts it as many frames as it had then.
        # A spawned worker runs the user's code at less depth, so another thread must start it.
        _call_in_new_thread(self.tracker.__enter__)

    def stop(self) -> MemoryPeak:
        self.tracker.__exit__(None, None, None)
        resident = resident_peak()
        file = self.file if os.getpid() == self.pid else f"{self.file}.{os.getpid()}"
        held = memray.FileReader(file).get_high_watermark_allocation_records()
        return peak_of(held, self.owns, resident)


def _call_in_new_thread(function: Callable[[], object]) -> None:
    outcome: SimpleQueue[Exception | None] = SimpleQueue()

    def call() -> None:
        try:
            function()
            outcome.put(None)
        except Exception as error:
            outcome.put(error)

    _thread.start_new_thread(call, ())
    if error := outcome.get():
        raise error


def peak_of(records: Iterable[Any], owns: Callable[[str], bool], resident: int) -> MemoryPeak:
    """Add up memray's records of the peak.

    A record holds all that one stack allocated, but names just one of its allocators, by chance.
    So a compiled call that both maps and allocates must be judged by its stack alone.
    """
    lines: Counter[CodeLine] = Counter()
    borrowed = 0
    for held in records:
        stack = [CodeLine(at, function, line) for function, at, line in held.stack_trace()]
        if _is_borrowed(stack, held.allocator == memray.AllocatorType.MMAP):
            borrowed += held.size
        elif not _loads_compiled_code(stack):  # A library sets room aside then, mostly unused.
            lines[_responsible(stack, owns)] += held.size
    return MemoryPeak(lines.total(), resident, dict(lines), borrowed)


def _responsible(stack: list[CodeLine], owns: Callable[[str], bool]) -> CodeLine:
    own = (each for each in stack if owns(each.file))
    named = (e for e in stack if not (is_ours(e.file) or is_import_machinery(e.file)))
    return next(own, None) or next(named, NOWHERE)


def _loads_compiled_code(stack: list[CodeLine]) -> bool:
    in_loader = any(each.function in ("create_module", "exec_module") for each in stack[:2])
    return in_loader and is_import_machinery(stack[0].file)


def _is_borrowed(stack: list[CodeLine], is_mapped: bool) -> bool:
    """Say whether this stack mapped shared memory that counts for another process."""
    if mpi_call_in(stack) == "Allocate_shared":  # It counts for the first rank of each host.
        return any(os.environ.get(name, "0") != "0" for name in LOCAL_RANK_VARIABLES)
    return is_mapped and attaches_to_shared_memory(stack)


def resident_peak() -> int:
    """Return the most bytes that were in RAM. On Linux, `ru_maxrss` may be the parent's figure."""
    with suppress(OSError, IndexError):
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak
