"""Time ways to count hits: python hit_tests.py SAMPLES NAME NAME"""

import math
import statistics
import sys
import timeit
from functools import partial

import numpy as np


def loop(x: np.ndarray, y: np.ndarray) -> int:
    """One dart at a time. No program of ours ever did this."""
    return sum(math.sqrt(x[i] ** 2 + y[i] ** 2) <= 1.0 for i in range(len(x)))


def old(x: np.ndarray, y: np.ndarray) -> int:
    """As in serial_numpi.py."""
    radii = np.sqrt(x * x + y * y)
    return len(np.where(radii <= 1.0)[0])


def new(x: np.ndarray, y: np.ndarray) -> int:
    """As in quick_numpi.py."""
    return int(np.count_nonzero(x * x + y * y <= 1.0))


TESTS = {"loop": loop, "old": old, "new": new}


def main(samples: int, names: list[str]) -> None:
    x, y = np.random.default_rng(2017).random((2, samples), dtype=np.float32)
    jobs = [partial(TESTS[name], x, y) for name in names]
    rounds = [[timeit.timeit(job, number=3) / 3 for job in jobs] for _ in range(5)]
    first, second = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{names[0]:4} {first / samples * 1e9:8.2f} ns per sample")
    print(f"{names[1]:4} {second / samples * 1e9:8.2f} ns per sample")
    print(f"speed-up {first / second:.1f}")


if __name__ == "__main__":
    size, *names = sys.argv[1:] or [""]
    if not (size.isdecimal() and 0 < int(size) <= 10**8 and len(names) == 2):
        sys.exit("Give up to 100000000 samples, in digits, and two names: 10000 old new")
    if not set(names) <= set(TESTS):
        sys.exit(f"The names are {', '.join(TESTS)}.")
    main(int(size), names)
