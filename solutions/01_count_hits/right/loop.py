"""A plain loop over the darts."""

import numpy as np


def count_hits(x: np.ndarray, y: np.ndarray) -> int:
    """How many of the darts are at most 1 away from (0, 0)."""
    return sum(1 for a, b in zip(x, y, strict=True) if np.hypot(a, b) <= 1)


def estimate_pi(hits: int, samples: int) -> float:
    """The estimate of pi when `hits` of `samples` darts hit."""
    return hits / samples * 4
