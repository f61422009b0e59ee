"""Counts through a float share: test_count_hits_still_counts_the_same_darts"""

import tracemalloc

import numpy as np


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    x *= x
    y *= y
    x += y
    return int((x <= 1.0).mean() * samples)


def hits_in_blocks(generator: np.random.Generator, samples: int, block: int) -> int:
    """The hits among `samples` darts, of which at most `block` are held at a time."""
    hits = 0
    for start in range(0, samples, block):
        hits += count_hits(generator, min(block, samples - start))
    return hits
