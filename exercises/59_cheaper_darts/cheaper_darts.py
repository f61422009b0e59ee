"""Make the inherited dart thrower faster, one step at a time."""

import timeit

import numpy as np
from line_profiler import profile


@profile
def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    # TODO: make the README's three changes, one at a time.
    x = np.random.uniform(size=samples).astype(np.float32)
    y = np.random.uniform(size=samples).astype(np.float32)
    radii = np.sqrt(x * x + y * y)
    inside = np.where(radii <= 1.0)
    return len(inside[0])


if __name__ == "__main__":
    samples = 5_000_000

    def run() -> int:
        return count_hits(np.random.default_rng(2017), samples)

    print(f"pi is {4 * run() / samples:f}, and should be between 3.139 and 3.144")
    print(f"{min(timeit.repeat(run, number=1)) / samples * 1e9:.1f} ns per sample, best of five")
