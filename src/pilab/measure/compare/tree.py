"""All the processes of a command: the memory they hold together, and any that outlive it."""

import os
import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from pilab.base.processes import family

POLL_SECONDS = 0.005
LONGEST_WAIT_SECONDS = 30
ENDING_SECONDS = 0.02  # for a process that was told to stop
# Libraries start these, and they begin to leave only when their program has gone.
HELPERS = re.compile(
    r"\bforkserver import\b|\bresource_tracker import\b|^\S*(orted|prte|hydra_\w+) "
)
HELPER_SECONDS = 2


def members(starter: int) -> list[psutil.Process]:
    """The live processes under the starter, which on Linux adopts those that lose their parent."""
    found = family(starter)[1:]
    if sys.platform != "linux":
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid != starter == os.getsid(process.pid) and process not in found:
                    found.append(process)
    return [process for process in found if _status(process) != psutil.STATUS_ZOMBIE]


def _status(process: psutil.Process) -> str:
    try:
        return process.status()
    except psutil.Error:
        return psutil.STATUS_ZOMBIE


class _Holding(NamedTuple):
    data: int  # its share of the memory that is no file's, which only its relatives can share
    mapped: int = 0  # libraries, other files and shared memory
    mapped_share: int = 0


def held_bytes(processes: list[psutil.Process]) -> int:
    """Add up the processes' memory. On Linux, a page that several of them share counts once."""
    found = {}
    for process in processes:
        with suppress(psutil.Error, OSError, KeyError):  # it has just ended
            found[process.pid] = process.ppid(), _holding(process)
    # Between vfork and exec a child reports its parent's memory as its own.
    own = [held for parent, held in found.values() if held != found.get(parent, (0, None))[1]]
    # Other programs take shares of the libraries too, so the shares alone would add up short.
    mapped = max([sum(held.mapped_share for held in own), *(held.mapped for held in own)])
    return sum(held.data for held in own) + mapped


def _holding(process: psutil.Process) -> _Holding:
    if sys.platform != "linux":
        # Only root may ask macOS which pages a process shares.
        return _Holding(process.memory_info().rss)
    text = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    size = {name: int(kb) * 1024 for name, kb in re.findall(r"(\w+): +(\d+) kB", text)}
    data = size.get("Pss_Anon", size["Pss"])  # older kernels do not split it
    mapped = size["Rss"] - size["Anonymous"] if "Pss_Anon" in size else 0
    return _Holding(data, mapped, size["Pss"] - data)


def left_running(starter: int) -> list[str]:
    """The names of processes that go on working or sleeping after their command's end.

    Time spent queueing for a core is not held against them, so a busy machine gives one answer.
    """
    first: dict[int, float] = {}
    asleep, deadline = 0.0, time.monotonic() + LONGEST_WAIT_SECONDS
    while left := members(starter):
        before, staying = time.monotonic(), set()
        for process in left:
            with suppress(psutil.Error):
                total = sum(process.cpu_times()[:2])
                spent = asleep + total - first.setdefault(process.pid, total)
                line = " ".join(process.cmdline())  # empty once it is exiting
                allowed = HELPER_SECONDS if not line or HELPERS.search(line) else ENDING_SECONDS
                if spent > allowed or before > deadline:
                    staying.add(process.name())
        if staying:
            return sorted(staying)
        time.sleep(POLL_SECONDS)
        # macOS calls every process running.
        if sys.platform != "linux" or {psutil.STATUS_SLEEPING} == set(map(_status, left)):
            asleep += time.monotonic() - before
    return []
