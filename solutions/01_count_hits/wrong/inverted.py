"""Inverts the formula: test_the_estimate_follows_from_the_share_of_hits"""

import numpy as np


def count_hits(x: np.ndarray, y: np.ndarray) -> int:
    """How many of the darts are at most 1 away from (0, 0)."""
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(hits: int, samples: int) -> float:
    """The estimate of pi when `hits` of `samples` darts hit."""
    return 4 * samples / hits
