"""Which darts fast_numpi.py throws. docs/stream.md is the definition."""

from collections.abc import Callable

import numpy as np
from numpy.random import Philox
from numpy.typing import NDArray

BLOCK = 65_536  # samples a block

Words = NDArray[np.uint64]
Kernel = Callable[[Words, int], int]  # (blocks' states, darts from each) -> hits


def block_count(samples: int) -> int:
    """Count the blocks of a run. The last may be short."""
    return (samples + BLOCK - 1) // BLOCK


def block_states(seed: int, blocks: range) -> Words:
    """Make a row of three words for each block, from the seed and the block's number alone."""
    words = Philox(key=seed, counter=blocks.start).random_raw(4 * len(blocks))
    return words.reshape(-1, 4)[:, :3].copy()


def hits_in(kernel: Kernel, seed: int, samples: int, blocks: range) -> int:
    """Count the hits in consecutive blocks of a run, in a Python integer, which cannot wrap."""
    states = block_states(seed, blocks)
    if blocks.stop * BLOCK <= samples:
        return kernel(states, BLOCK)
    return kernel(states[:-1], BLOCK) + kernel(states[-1:], samples % BLOCK)
