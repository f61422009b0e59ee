"""Trusts nothing: test_correct_rewrites_are_accepted"""

import numpy as np


def trusted(x, y):
    """How many darts are at most 1 from (0, 0). Leaves x and y as they were."""
    if len(x) != len(y):
        raise ValueError("x and y must be the same length")
    return int(np.count_nonzero(x * x + y * y <= 1))


def can_replace(rewrite):
    return False
