"""Has memray follow this process's allocations, and reads who held what at their peak."""

import logging
import os
import resource
import sys
import uuid
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import memray

from pilab.inside import is_ours
from pilab.inside.mpi.interceptor import mpi_call_in
from pilab.inside.private.cpython import is_import_machinery
from pilab.inside.private.multiprocessing import attaches_to_shared_memory
from pilab.inside.profile.records import CodeLine, MemoryPeak

LOCAL_RANK_VARIABLES = ("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID")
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
        self.tracker.__enter__()

    def stop(self) -> MemoryPeak:
        self.tracker.__exit__(None, None, None)
        resident = resident_peak()
        file = self.file if os.getpid() == self.pid else f"{self.file}.{os.getpid()}"
        lines: Counter[CodeLine] = Counter()
        borrowed = 0
        for held in memray.FileReader(file).get_high_watermark_allocation_records():
            stack = [CodeLine(at, function, line) for function, at, line in held.stack_trace()]
            if held.allocator == memray.AllocatorType.MMAP and stack:
                if is_import_machinery(stack[0].file):  # A library sets this aside, mostly unused.
                    continue
                if _is_borrowed(stack):
                    borrowed += held.size
                    continue
            lines[self._responsible(stack)] += held.size
        return MemoryPeak(lines.total(), resident, dict(lines), borrowed)

    def _responsible(self, stack: list[CodeLine]) -> CodeLine:
        own = (each for each in stack if self.owns(each.file))
        named = (e for e in stack if not (is_ours(e.file) or is_import_machinery(e.file)))
        return next(own, None) or next(named, NOWHERE)


def _is_borrowed(stack: list[CodeLine]) -> bool:
    """Say whether this stack mapped shared memory that counts for another process."""
    if mpi_call_in(stack) == "Allocate_shared":  # It counts for the first rank of each host.
        return any(os.environ.get(name, "0") != "0" for name in LOCAL_RANK_VARIABLES)
    return attaches_to_shared_memory(stack)


def resident_peak() -> int:
    """Return the most bytes that were in RAM. On Linux, `ru_maxrss` may be the parent's figure."""
    with suppress(OSError, IndexError):
        return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else 1024 * peak
