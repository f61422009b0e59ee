"""Loses a block, but only on many ranks: test_step_1_no_block_is_lost_on_many_ranks"""

import numpy as np
from mpi4py import MPI

BLOCK = 100_000  # samples per block: 0.8 MB of darts, however long the run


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


def total_hits(comm: MPI.Comm, samples: int, seed: int) -> int | None:
    """Every rank calls this. Rank 0 returns the hits of the whole run."""
    my_hits = 0
    share = len(all_blocks(samples)) / comm.size
    for block in range(int(comm.rank * share), int((comm.rank + 1) * share)):
        my_hits += block_hits(seed, block, samples)
    return comm.reduce(my_hits, root=0)
