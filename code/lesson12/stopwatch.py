"""The stopwatch that this lesson's experiments share."""

import statistics
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

Job = Callable[[], object]


def time_in_turn(jobs: Mapping[str, Job], items: int, unit: str) -> None:
    """Warm each job up, run them in turn seven times, and print their medians and spreads."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(1 + 7):
        for name, job in jobs.items():
            started = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - started) / items * 1e9)
    first = statistics.median(next(iter(times.values()))[1:])
    for name, (_warm_up, *runs) in times.items():
        median = statistics.median(runs)
        spread = f"({min(runs):.2f} to {max(runs):.2f})"
        print(f"{name:26}{median:6.2f} ns per {unit} {spread:18} speed-up {first / median:.1f}")


def on_threads(threads: int, work: Callable[[int], object]) -> None:
    """Call work(0), work(1) and so on at the same time, each on a thread of its own."""
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, range(threads)))
