"""Copies the darts into the arrays that it may change, and needs no out=."""

import numpy as np


def squared_misses(
    x: np.ndarray, y: np.ndarray, a: float, b: float, out: np.ndarray, spare: np.ndarray
) -> None:
    """Fill `out` with each dart's squared distance from (a, b). `spare` is for rough work."""
    for work, darts, aim in [(out, x, a), (spare, y, b)]:
        work[:] = darts
        work -= aim
        work **= 2
    out += spare
