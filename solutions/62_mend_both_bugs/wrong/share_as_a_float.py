"""Loses a dart, but only on many ranks: test_step_1_no_dart_is_lost_on_many_ranks"""

import numpy as np
from mpi4py import MPI


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts and count the hits. This knows nothing of MPI: leave it as it is."""
    x, y = generator.random((2, samples), dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(comm: MPI.Comm, samples: int, seed: int) -> float | None:
    """Every rank calls this. Rank 0 returns the estimate from `samples` darts in all."""
    share, extra = divmod(samples, comm.size)
    each = extra / comm.size
    my_samples = share + int((comm.rank + 1) * each) - int(comm.rank * each)
    stream = np.random.SeedSequence(seed, spawn_key=(comm.rank,))
    generator = np.random.default_rng(stream)
    my_hits = count_hits(generator, my_samples)
    hits = comm.reduce(my_hits, root=0)
    if comm.rank != 0:
        return None  # only the root is given the total
    return 4 * hits / samples
