"""Counts through a float share: test_many_darts_get_the_same_score_as_before"""

import time

import numpy as np
from line_profiler import profile

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


@profile
def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    squared = x * x + y * y  # once, not once per circle, and with no square root
    score = 0
    for radius in RADII:
        if len(x):
            score += int(np.mean(squared <= radius * radius) * len(x))
    return score
