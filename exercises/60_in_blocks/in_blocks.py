"""Throw any number of darts in a small, fixed amount of memory."""

import tracemalloc

import numpy as np


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    # TODO, step 1: x * x and y * y are temporaries. Work in place.
    return int(np.count_nonzero(x * x + y * y <= 1.0))


def hits_in_blocks(generator: np.random.Generator, samples: int, block: int) -> int:
    """The hits among `samples` darts, of which at most `block` are held at a time."""
    # TODO, step 2: this throws them all at once.
    return count_hits(generator, samples)


if __name__ == "__main__":
    generator, samples = np.random.default_rng(2017), 5_000_000
    tracemalloc.start()  # counts the memory that is handed out from here on
    hits = hits_in_blocks(generator, samples, 100_000)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"pi is {4 * hits / samples:f}, with a peak of {peak / 1e6:.1f} MB in arrays")
