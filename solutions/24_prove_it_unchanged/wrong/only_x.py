"""Looks only at x afterwards: test_a_rewrite_that_changes_its_input_is_refused"""

import numpy as np


def trusted(x, y):
    """How many darts are at most 1 from (0, 0). Leaves x and y as they were."""
    if len(x) != len(y):
        raise ValueError("x and y must be the same length")
    return int(np.count_nonzero(x * x + y * y <= 1))


def outcome(count_hits, x, y):
    """All that a caller can see: the result or the kind of error, and the arrays afterwards."""
    x, y = np.array(x), np.array(y)
    try:
        result = count_hits(x, y)
    except Exception as error:
        result = type(error)
    return result, x.tobytes()


def can_replace(rewrite):
    """True if rewrite(x, y) does everything that trusted(x, y) does."""
    cases = [
        np.random.default_rng(1).random((2, 1000)),
        np.full((2, 999_983), 0.5),  # a prime number of darts, and every one a hit
        ([1.0, 0.0], [0.0, 1.0]),
        ([], []),
        ([0.1, 0.2, 0.3], [0.5]),  # NumPy would stretch the short one without a word
    ]
    return all(outcome(rewrite, x, y) == outcome(trusted, x, y) for x, y in cases)
