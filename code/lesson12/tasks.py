"""Four tasks and four threads: run the tasks all at once, or one at a time in parallel?"""

import time
import tracemalloc

import numpy as np
from stopwatch import on_threads

TASKS = THREADS = 4
SIZE = 6_000_000  # numbers that a task must hold all together, to find their median


def task(number: int, threads: int) -> float:
    numbers = np.empty(SIZE)
    parts = np.array_split(numbers, THREADS)

    def fill(thread: int) -> None:
        for part in range(thread, THREADS, threads):
            np.random.default_rng([number, part]).standard_normal(out=parts[part])

    on_threads(threads, fill)
    return float(np.median(numbers, overwrite_input=True))  # only one thread can do this part


def at_once(results: list[float]) -> None:
    """A thread for each task."""
    on_threads(TASKS, lambda number: results.append(task(number, threads=1)))


def in_turn(results: list[float]) -> None:
    """Every thread on one task, and then on the next."""
    for number in range(TASKS):
        results.append(task(number, threads=THREADS))


for plan in (at_once, in_turn) * 2:
    results: list[float] = []
    tracemalloc.start()
    started = time.perf_counter()
    plan(results)
    seconds, peak = time.perf_counter() - started, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"{plan.__name__}: {seconds:.2f} s, peak {peak / 1e6:.1f} MB, answer {max(results):f}")
