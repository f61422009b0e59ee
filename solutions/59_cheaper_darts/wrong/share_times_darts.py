"""Counts through a float share: test_the_count_is_right"""

import timeit

import numpy as np
from line_profiler import profile


@profile
def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    # A distance is at most 1 exactly when its square is.
    return int((x * x + y * y <= 1.0).mean() * samples)
