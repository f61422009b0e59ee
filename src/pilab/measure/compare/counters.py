"""Two commands' counters side by side, and which of them explains a difference in time."""

import statistics
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from pilab.base.units import MEGABYTE
from pilab.measure.compare.perf_stat import EVENTS, HardwareCounts
from pilab.measure.compare.runs import Amount, TimedRun
from pilab.measure.compare.statistics import SpeedVerdict, middle_half

MOVED = 1.15  # a counter has moved if it changes by this factor, and by more than its floor

# The kernel's counters, each with the floor under which a change costs nothing worth naming.
FLOORS = {
    "peak_bytes": 2 * MEGABYTE,
    "user_seconds": 0.002,
    "system_seconds": 0.002,
    "cores_busy": 0.0,
    "page_faults": 500,
    "disk_faults": 20,
    "voluntary_switches": 100,
    "forced_switches": 100,
}
HARDWARE_FLOOR = 100_000
SPLIT_SWITCHES = ("voluntary_switches", "forced_switches")
TIMES = ("user_seconds", "system_seconds", "cores_busy")

# Where the time went, then what it may mean: the first counter that rose with it is blamed.
CAUSES = {
    "user_seconds": {
        "instructions": "runs more instructions: it does more work",
        "cache-misses": "misses the cache more: it waits for memory",
        "user_seconds": "spends longer in its own code: more work, or more waiting for memory",
    },
    "system_seconds": {
        "page_faults": "takes more page faults: it keeps touching memory that is new to it",
        "voluntary_switches": "stops more often to wait: for a pipe, a file or another process",
        # NumPy's large arrays get huge pages, which take few faults but as long to clear.
        "peak_bytes": "holds more memory, which the kernel must clear for it first",
        "system_seconds": "spends longer in the kernel: look for many small reads or writes",
    },
    "cores_busy": {
        "disk_faults": "waits for pages from the disk: it may be short of memory",
        "voluntary_switches": "stops more often to wait: for a sleep, a file or another process",
        "forced_switches": "is pushed off its core more often: too many threads or processes",
        "cores_busy": "keeps fewer cores busy: it waits more, or does less in parallel",
    },
}


@dataclass(frozen=True)
class Side:
    """All that was measured of one command."""

    command: str
    runs: list[TimedRun]
    hardware: HardwareCounts
    tree_bytes: Amount = 0  # The most that its processes held at once, if one did not hold it all.

    def values(self, counter: str) -> list[float]:
        if counter == "peak_bytes":
            return [max(run.peak_bytes, self.tree_bytes) for run in self.runs]
        return [getattr(run, counter) for run in self.runs]

    def median(self, counter: str) -> float:
        return statistics.median(self.values(counter))


@dataclass(frozen=True)
class Cause:
    """The counter to look at first, and what it says of the slower command."""

    counter: str
    meaning: str


def kernel_counters() -> dict[str, float]:
    """List the counters to show, with their floors. macOS mixes up the two kinds of switch."""
    if sys.platform != "darwin":
        return FLOORS
    kept = {name: floor for name, floor in FLOORS.items() if name not in SPLIT_SWITCHES}
    return kept | {"switches": FLOORS["voluntary_switches"]}


def moved_counters(a: Side, b: Side, verdict: SpeedVerdict) -> dict[str, float]:
    """Give B's count less A's, for each counter that moved.

    Processor times count as moved only when the verdict has found a clear difference.
    """
    moved = {}
    busy = min(1, max(a.median("cores_busy"), b.median("cores_busy")))
    gap = abs(a.median("seconds") - b.median("seconds")) * busy  # as CPU time
    for name, floor in kernel_counters().items():
        if name in TIMES and verdict == "no clear difference":
            continue
        x, y = a.median(name), b.median(name)
        floor = max(floor, gap / 10) if name.endswith("_seconds") else floor
        if _far(x, y, floor) and _apart(a.values(name), b.values(name)):
            moved[name] = y - x
    for event in EVENTS:
        old, new = a.hardware[event], b.hardware[event]
        if old.value is None or new.value is None or old.user_only != new.user_only:
            continue
        if _far(old.value, new.value, HARDWARE_FLOOR):
            moved[event] = new.value - old.value
    return moved


def _far(x: float, y: float, floor: float) -> bool:
    return max(x, y) > MOVED * min(x, y) and abs(x - y) > floor


def _apart(a: Sequence[float], b: Sequence[float]) -> bool:
    (_, top), (bottom, _) = sorted([middle_half(a), middle_half(b)])
    return top < bottom


def likely_cause(a: Side, b: Side, moved: dict[str, float], verdict: SpeedVerdict) -> Cause | None:
    """Follow the lost time into user time, system time or waiting, then to a count that rose."""
    if verdict == "no clear difference":
        return None
    sign, slow, fast = (1, b, a) if verdict == "slower" else (-1, a, b)
    user, system = (slow.median(name) - fast.median(name) for name in TIMES[:2])
    lost = slow.median("seconds") - fast.median("seconds")
    # On a crowded machine both queue for a core, which stretches lost CPU time into more wall time.
    waits_more = slow.median("cores_busy") * MOVED < fast.median("cores_busy") or any(
        sign * moved.get(name, 0) > 0 for name in ("voluntary_switches", "disk_faults")
    )
    computing = (user + system) / max(1, fast.median("cores_busy"))
    if computing < lost / 2 and (waits_more or not moved.keys() & TIMES[:2]):
        where = "cores_busy"
    else:
        # Asking the kernel takes user time too, so a near tie points to the kernel.
        where = "user_seconds" if user >= 2 * system else "system_seconds"
    name = next((name for name in CAUSES[where] if sign * moved.get(name, 0) > 0), where)
    return Cause(name, CAUSES[where][name])
