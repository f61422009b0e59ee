"""Drops the root but keeps the radius: test_each_dart_gets_its_points"""

import numpy as np

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    squared = x * x + y * y
    return sum(np.count_nonzero(squared <= radius) for radius in RADII)
