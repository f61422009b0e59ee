"""Score darts on a target of ten rings: correct, but slow."""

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
        score += int(np.count_nonzero(squared <= radius * radius))  # NumPy counts, not Python
    return score


if __name__ == "__main__":
    x, y = np.random.default_rng(6).uniform(-10, 10, (2, 300_000))
    started = time.perf_counter()
    score = total_score(x, y)
    print(f"{score} points, in {time.perf_counter() - started:.3f} s")
