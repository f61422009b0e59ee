"""Throws in blocks, but keeps them all: test_the_peak_memory_is_small"""

from collections.abc import Callable

import numpy as np


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    blocks = []
    for start in range(0, samples, 100_000):
        x, y = throw(min(100_000, samples - start))
        blocks.append(x * x + y * y)
    squares = np.concatenate(blocks)
    return int(np.count_nonzero(squares <= 1)), float(np.sqrt(squares.min()))
