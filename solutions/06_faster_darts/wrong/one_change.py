"""Only counts faster: test_the_second_hotspot_is_gone_too

Its speed-up is near the bar, so it may fail first: test_it_is_at_least_four_times_as_fast
"""

import numpy as np

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    return sum(np.count_nonzero(np.hypot(x, y) <= radius) for radius in RADII)
