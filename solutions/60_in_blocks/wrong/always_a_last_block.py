"""Throws a block when there are no samples: test_step_2_every_dart_is_thrown_in_a_block"""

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
    hits = 0
    for _ in range((samples - 1) // block):
        hits += count_hits(generator, block)
    return hits + count_hits(generator, samples % block or block)
