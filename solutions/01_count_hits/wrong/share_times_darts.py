"""Counts through a float share: test_the_count_is_right_for_many_darts"""

import numpy as np


def count_hits(x: np.ndarray, y: np.ndarray) -> int:
    """How many of the darts are at most 1 away from (0, 0)."""
    return int(np.mean(x * x + y * y <= 1) * len(x))


def estimate_pi(hits: int, samples: int) -> float:
    """The estimate of pi when `hits` of `samples` darts hit."""
    return 4 * hits / samples
