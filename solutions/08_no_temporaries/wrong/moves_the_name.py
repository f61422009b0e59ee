"""Assigns to the name out: test_out_is_filled_with_the_squared_distances"""

import numpy as np


def squared_misses(
    x: np.ndarray, y: np.ndarray, a: float, b: float, out: np.ndarray, spare: np.ndarray
) -> None:
    """Fill `out` with each dart's squared distance from (a, b). `spare` is for rough work."""
    out = x - a
    out *= out
    out += (y - b) ** 2
