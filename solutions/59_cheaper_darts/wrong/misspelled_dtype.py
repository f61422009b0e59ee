"""Misspells dtype in step 2: test_the_function_runs_without_an_error"""

import timeit

import numpy as np
from line_profiler import profile


@profile
def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, type=np.float32)
    y = generator.random(samples, type=np.float32)
    # A distance is at most 1 exactly when its square is.
    return int(np.count_nonzero(x * x + y * y <= 1.0))
