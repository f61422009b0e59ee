"""Joins the digits of seed and rank: test_step_2_seeds_stay_apart_on_many_ranks"""

import numpy as np
from mpi4py import MPI


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts and count the hits. This knows nothing of MPI: leave it as it is."""
    x, y = generator.random((2, samples), dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(comm, samples, seed):
    mine = len(range(comm.rank, samples, comm.size))
    hits = count_hits(np.random.default_rng(int(f"{seed}{comm.rank}")), mine)
    return 4 * comm.allreduce(hits) / samples
