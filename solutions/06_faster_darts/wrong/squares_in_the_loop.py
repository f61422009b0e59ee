"""Still repeats the squares: test_the_second_hotspot_is_gone_too"""

import time

import numpy as np
from line_profiler import profile

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


@profile
def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    score = 0
    for radius in RADII:
        score += int(np.count_nonzero(x * x + y * y <= radius * radius))  # NumPy counts, not Python
    return score
