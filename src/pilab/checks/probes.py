"""Measurements that a check makes inside the child, from a probe."""

import inspect
import linecache
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType

from pilab.checks.sandbox.worker import load


@dataclass(frozen=True)
class Line:
    number: int
    function: str
    source: str
    hits: int
    seconds: float


def profile_lines(module: ModuleType, action: Callable[[], object]) -> list[Line]:
    """Line-profile every function in the file during the action, hottest line first.

    As in kernprof, a line's time includes that of the functions that it calls. The clock is
    the wall's, so take the least of a few runs: a busy machine can pause any line.
    """
    from line_profiler import LineProfiler

    profiler = LineProfiler()
    for value in list(vars(module).values()):
        function = inspect.unwrap(value) if callable(value) else value
        if inspect.isfunction(function) and function.__code__.co_filename == module.__file__:
            profiler.add_function(function)
    profiler.runcall(action)
    stats = profiler.get_stats()
    lines = [
        Line(number, name, linecache.getline(file, number).strip(), hits, ticks * stats.unit)
        for (file, _, name), timings in stats.timings.items()
        for number, hits, ticks in timings
    ]
    return sorted(lines, key=lambda line: -line.seconds)


def steady_lines(module: ModuleType, action: Callable[[], object], runs: int = 3) -> list[Line]:
    """Profile several runs, and keep each line's least time and its first run's hits."""
    profiles = [profile_lines(module, action) for _ in range(runs)]
    least: dict[int, Line] = {}
    for line in (line for profile in profiles for line in profile):
        first = least.setdefault(line.number, line)
        least[line.number] = replace(first, seconds=min(first.seconds, line.seconds))
    return sorted(least.values(), key=lambda line: -line.seconds)


def fresh_copy(module: ModuleType) -> ModuleType:
    """Load the file again, as another process would, with no memory of earlier calls."""
    return load(Path(str(module.__file__)))


def peak_bytes(action: Callable[[], object]) -> int:
    """Measure the most memory that the action held at once, NumPy's arrays included."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def cpu_seconds(action: Callable[[], object]) -> float:
    """Measure the CPU time that the action takes."""
    started = time.process_time()
    action()
    return time.process_time() - started


def speed_up(
    baseline: Callable[[], object], candidate: Callable[[], object], rounds: int = 5
) -> float:
    """Divide the baseline's CPU time by the candidate's, each the least of interleaved rounds.

    Other programs can only add to a CPU time, by emptying the caches.
    """
    times = [(cpu_seconds(baseline), cpu_seconds(candidate)) for _ in range(rounds)]
    slow, fast = map(min, zip(*times, strict=True))
    return float(slow / max(fast, 1e-9))
