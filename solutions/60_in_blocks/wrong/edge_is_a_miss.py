"""Misses a dart on the edge: test_count_hits_still_counts_the_same_darts"""

import tracemalloc

import numpy as np


def count_hits(generator, samples):
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    np.square(x, out=x)
    np.square(y, out=y)
    np.add(x, y, out=x)
    return int(np.count_nonzero(x < 1.0))


def hits_in_blocks(generator, samples, block):
    return sum(count_hits(generator, min(block, samples - s)) for s in range(0, samples, block))
