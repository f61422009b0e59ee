"""Rank 0 tells each rank its share."""

import numpy as np
from mpi4py import MPI


def count_hits(generator: np.random.Generator, samples: int) -> int:
    """Throw darts and count the hits. This knows nothing of MPI: leave it as it is."""
    x, y = generator.random((2, samples), dtype=np.float32)
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(comm: MPI.Comm, samples: int, seed: int) -> float | None:
    """Every rank calls this. Rank 0 returns the estimate from `samples` darts in all."""
    if comm.rank == 0:
        my_samples = samples // comm.size
        for rank in range(1, comm.size):
            comm.send(my_samples, dest=rank)
    else:
        my_samples = comm.recv(source=0)
    generator = np.random.default_rng(seed)
    my_hits = count_hits(generator, my_samples)
    hits = comm.reduce(my_hits, root=0)
    if comm.rank != 0:
        return None  # only the root is given the total
    return 4 * hits / samples
