"""Adds up in a float32: test_step_2_the_total_of_a_long_run_is_exact"""

import tracemalloc

import numpy as np


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    x *= x
    y *= y
    x += y
    return int(np.count_nonzero(x <= 1.0))


def hits_in_blocks(generator: np.random.Generator, samples: int, block: int) -> int:
    """The hits among `samples` darts, of which at most `block` are held at a time."""
    hits = np.float32(0)
    for start in range(0, samples, block):
        hits += count_hits(generator, min(block, samples - start))
    return int(hits)
