"""Keeps each dart's points in a byte."""

import numpy as np
from line_profiler import profile

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


@profile
def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    squared = x * x + y * y  # once, not once per circle, and with no square root
    points = np.zeros_like(x, dtype=np.uint8)
    for radius in RADII:
        np.add(points, 1, out=points, where=squared <= radius * radius)
    return int(points.sum())
