"""Moves a square to the other side, and loses a hit: test_count_hits_still_counts_the_same_darts"""

import numpy as np


def count_hits(generator, samples):
    x = generator.random(samples, dtype=np.float32)
    y = generator.random(samples, dtype=np.float32)
    x *= x
    y *= y
    return int(np.count_nonzero(x <= 1.0 - y))


def hits_in_blocks(generator, samples, block):
    if samples == 0:
        return 0
    whole, last = divmod(samples - 1, block)
    return sum(count_hits(generator, block) for _ in range(whole)) + count_hits(generator, last + 1)
