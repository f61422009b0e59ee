"""Multiplies the old numbers by 0: test_old_numbers_in_out_and_spare_do_no_harm"""

import tracemalloc

import numpy as np


def squared_misses(
    x: np.ndarray, y: np.ndarray, a: float, b: float, out: np.ndarray, spare: np.ndarray
) -> None:
    """Fill `out` with each dart's squared distance from (a, b). `spare` is for rough work."""
    out *= 0
    out += x
    out -= a
    out *= out
    np.subtract(y, b, out=spare)
    spare *= spare
    out += spare
