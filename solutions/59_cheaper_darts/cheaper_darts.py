"""Make the inherited dart thrower faster, one step at a time."""

import timeit

import numpy as np
from line_profiler import profile


@profile
def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    # A distance is at most 1 exactly when its square is.
    return int(np.count_nonzero(x * x + y * y <= 1.0))


if __name__ == "__main__":
    samples = 5_000_000

    def run() -> int:
        return count_hits(np.random.default_rng(2017), samples)

    print(f"pi is {4 * run() / samples:f}, and should be between 3.139 and 3.144")
    print(f"{min(timeit.repeat(run, number=1)) / samples * 1e9:.1f} ns per sample, best of five")
