"""Two threads each keep a tally of misses and hits. Neither ever touches the other's."""

from functools import partial

import numba
import numpy as np
from numpy.typing import NDArray
from race import on_threads, race

OUTCOMES = np.random.default_rng(1).binomial(1, np.pi / 4, 1000)  # 0 is a miss, 1 is a hit
PASSES = 30_000


@numba.njit(nogil=True)
def count(outcomes: NDArray[np.int64], tally: NDArray[np.int64]) -> None:
    for _ in range(PASSES):
        for outcome in outcomes:
            tally[outcome] += 1


def count_on_two_threads(gap: int) -> None:
    numbers = np.zeros(100, np.int64)
    numbers = numbers[-numbers.ctypes.data % 128 // 8 :]  # start where a cache line starts
    tallies = [numbers[:2], numbers[gap : gap + 2]]
    on_threads(2, lambda thread: count(OUTCOMES, tallies[thread]))


jobs = {f"tallies {8 * gap} bytes apart": partial(count_on_two_threads, gap) for gap in (2, 32)}
race(jobs, 2 * PASSES * len(OUTCOMES), "dart")
