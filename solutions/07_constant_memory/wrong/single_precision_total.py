"""Counts in a float32: test_the_hits_of_a_long_run_are_exact"""

import tracemalloc
from collections.abc import Callable

import numpy as np

BLOCK = 100_000


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    hits, least_square = np.float32(0), np.inf
    for start in range(0, samples, BLOCK):
        x, y = throw(min(BLOCK, samples - start))
        squares = x * x + y * y
        hits += int(np.count_nonzero(squares <= 1))
        least_square = min(least_square, squares.min())
    return int(hits), float(np.sqrt(least_square))
