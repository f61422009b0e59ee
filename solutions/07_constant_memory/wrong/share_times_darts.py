"""Counts through a float share: test_a_few_darts_give_the_same_results_as_before"""

import tracemalloc
from collections.abc import Callable

import numpy as np

BLOCK = 100_000


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    hits, least_square = 0, np.inf  # all that is kept from one block to the next
    for start in range(0, samples, BLOCK):
        x, y = throw(min(BLOCK, samples - start))
        squares = x * x + y * y
        hits += int(np.mean(squares <= 1) * len(x))
        least_square = min(least_square, squares.min())
    return hits, float(np.sqrt(least_square))
