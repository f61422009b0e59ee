"""How much time, memory and output a learner's code may use."""

import time
from contextlib import suppress
from enum import Enum, auto
from pathlib import Path

import psutil

from pilab.base.processes import family
from pilab.base.units import MEGABYTE

SECONDS = 3.0
MEMORY_BYTES = min(1000 * MEGABYTE, psutil.virtual_memory().total // 2)
GROWTH_BYTES = 32 * MEGABYTE  # a rise in the second half of the time that marks a runaway
OUTPUT_BYTES = MEGABYTE
PATIENCE = 20  # however busy the machine, a call gets this many times its limit and no more
LOOK_SECONDS = 0.025  # a look reads the whole table of processes
WINDOW_SECONDS = 0.5
IDLE_SHARE = 0.015  # of a window, below which its CPU time counts as none


class Breach(Enum):
    """The limit that a call went past, or that its process died."""

    TIME = auto()
    GROWTH = auto()  # out of time, on the way to running out of memory
    MEMORY = auto()
    OUTPUT = auto()
    REPLY = auto()
    DIED = auto()


class Meter:
    """Watches a process and its descendants during one call.

    Time counts while they compute or sleep, but not while they queue for a core,
    so a busy machine gives the same verdict as an idle one.
    """

    def __init__(self, pid: int, seconds: float, output: list[Path]) -> None:
        self._pid = pid
        self._output = output
        self._left = seconds
        self._half_time = seconds / 2
        self._early_peak = 0
        self._looked = time.monotonic()
        self._patience = PATIENCE * seconds
        self._cpu_seconds: dict[int, float] = {}
        self._window = self._window_computed = self._window_uncounted = 0.0

    def breach(self) -> Breach | None:
        if sum(file.stat().st_size for file in self._output) > OUTPUT_BYTES:
            return Breach.OUTPUT
        now = time.monotonic()
        if now - self._looked < LOOK_SECONDS:
            return None
        # A longer gap is the watcher's own: a closed lid, or Ctrl-Z.
        elapsed, self._looked = min(now - self._looked, WINDOW_SECONDS), now
        self._patience -= elapsed
        computed, memory, asleep = 0.0, 0, True
        for process in family(self._pid):
            with suppress(psutil.Error), process.oneshot():
                total = sum(process.cpu_times()[:2])
                computed += total - self._cpu_seconds.get(process.pid, total)
                self._cpu_seconds[process.pid] = total
                memory += process.memory_info().rss
                asleep &= process.status() not in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if self._left > self._half_time:
            self._early_peak = max(self._early_peak, memory)
        counted = elapsed if asleep else min(elapsed, computed)
        self._left -= counted + self._sleep_reported_as_running(elapsed, computed, counted)
        if memory > MEMORY_BYTES:
            return Breach.MEMORY
        if self._left >= 0 and self._patience >= 0:
            return None
        return Breach.GROWTH if memory > self._early_peak + GROWTH_BYTES else Breach.TIME

    def _sleep_reported_as_running(self, elapsed: float, computed: float, counted: float) -> float:
        """Count half a second with almost no CPU time as sleep. macOS reports it as running."""
        self._window += elapsed
        self._window_computed += computed
        self._window_uncounted += elapsed - counted
        if self._window < WINDOW_SECONDS:
            return 0
        slept = self._window_uncounted if self._window_computed < IDLE_SHARE * self._window else 0
        self._window = self._window_computed = self._window_uncounted = 0.0
        return slept
