"""Counts down the darts that are left, in small blocks."""

from collections.abc import Callable

import numpy as np


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    hits, nearest = 0, 2.0
    while samples > 0:
        distances = np.hypot(*throw(min(samples, 4096)))
        hits += np.sum(distances <= 1)
        nearest = min(nearest, np.min(distances))
        samples -= len(distances)
    return hits, nearest
