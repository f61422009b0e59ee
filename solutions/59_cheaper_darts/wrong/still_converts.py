"""Keeps the copy: test_step_2_the_generator_makes_float32_itself"""

import timeit

import numpy as np
from line_profiler import profile


@profile
def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32).astype(np.float32)
    y = generator.random(samples, dtype=np.float32).astype(np.float32)
    # A distance is at most 1 exactly when its square is.
    return int(np.count_nonzero(x * x + y * y <= 1.0))
