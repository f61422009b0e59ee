"""Works out each dart's points from its distance, with no loop over the circles."""

import numpy as np

RADII = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]


def total_score(x: np.ndarray, y: np.ndarray) -> int:
    """Each dart scores a point for every circle that it is inside, or exactly on."""
    first_circle = np.ceil(np.sqrt(x * x + y * y))
    return int(np.clip(11 - first_circle, 0, len(RADII)).sum())
