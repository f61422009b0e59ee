"""Estimate pi from N random darts, a block at a time: faster, and in constant memory."""

import time

import numpy as np
import numpy.random  # now, or NumPy would load it while the clock runs
from pi_helpers import explain_ctrl_c, read_arguments, report

BLOCK = 100_000  # samples a block: 0.8 MB of darts, however long the run


def block_hits(seed: int, block: int, samples: int) -> int:
    """The hits in one block of a run. Each block has a random stream of its own."""
    size = min(BLOCK, samples - block * BLOCK)
    stream = np.random.SeedSequence(seed, spawn_key=(block,))
    darts = np.random.default_rng(stream).random((2, size), dtype=np.float32)
    darts *= darts  # in place: no new array
    x_squared, y_squared = darts
    x_squared += y_squared
    return int(np.count_nonzero(x_squared <= 1))


def all_blocks(samples: int) -> range:
    """The numbers of a run's blocks. The last block may be short."""
    return range((samples + BLOCK - 1) // BLOCK)


def main() -> None:
    samples, seed = read_arguments()
    started = time.perf_counter()
    hits = sum(block_hits(seed, block, samples) for block in all_blocks(samples))
    print(report("chunked", hits, samples, time.perf_counter() - started))


if __name__ == "__main__":
    with explain_ctrl_c():
        main()
