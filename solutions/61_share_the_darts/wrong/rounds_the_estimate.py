"""Rounds the estimate: test_step_2_rank_0_returns_the_estimate_from_all_the_hits"""

import numpy as np
from mpi4py import MPI


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts and count the hits. This knows nothing of MPI: leave it as it is."""
    x, y = generator.random((2, samples), dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(comm: MPI.Comm, samples: int, seed: int) -> float | None:
    """Every rank calls this. Rank 0 returns the estimate from `samples` darts in all."""
    my_samples = samples // comm.size
    generator = np.random.default_rng(seed)
    my_hits = count_hits(generator, my_samples)
    hits = comm.reduce(my_hits, root=0)
    if comm.rank != 0:
        return None  # only the root is given the total
    return round(4 * hits / samples, 5)
