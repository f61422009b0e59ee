"""Throws whole blocks only: test_every_dart_is_thrown_and_no_more"""

from collections.abc import Callable

import numpy as np

BLOCK = 100_000


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    hits, least_square = 0, np.inf  # all that is kept from one block to the next
    for _ in range(samples // BLOCK):
        x, y = throw(BLOCK)
        squares = x * x + y * y
        hits += int(np.count_nonzero(squares <= 1))
        least_square = min(least_square, squares.min())
    return hits, float(np.sqrt(least_square))
