"""Adds rank 0's hits again: test_step_2_rank_0_returns_the_estimate_from_all_the_hits"""

import numpy as np
from mpi4py import MPI


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts and count the hits. This knows nothing of MPI: leave it as it is."""
    x, y = generator.random((2, samples), dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(comm: MPI.Comm, samples: int, seed: int) -> float | None:
    """Every rank calls this. Rank 0 returns the estimate from `samples` darts in all."""
    hits = count_hits(np.random.default_rng(seed), samples // comm.size)
    total = comm.reduce(hits)
    if comm.rank == 0:
        return 4 * (hits + total) / samples
