"""Cannot tell nearly equal distances apart: test_many_other_towns"""

import time

import numpy as np


def serving_masts(
    house_x: np.ndarray,
    house_y: np.ndarray,
    mast_x: np.ndarray,
    mast_y: np.ndarray,
    reach: np.ndarray,
) -> np.ndarray:
    """For each house, the index of the nearest mast that reaches it, or -1."""
    squares = (house_x[:, None] - mast_x) ** 2 + (house_y[:, None] - mast_y) ** 2
    reached = squares <= reach**2  # a row for each house, and a column for each mast
    nearest = np.where(reached, squares.astype(np.float32), np.inf).argmin(axis=1)
    return np.where(reached.any(axis=1), nearest, -1)
