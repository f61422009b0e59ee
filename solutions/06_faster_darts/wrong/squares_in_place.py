"""Overwrites the caller's darts: test_the_darts_are_left_as_they_were"""

import numpy as np

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    x *= x
    x += y * y
    return sum(np.count_nonzero(x <= radius**2) for radius in RADII)
