"""Each rank makes an independent stream, and prints its first numbers."""

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
seed = 2017
stream = np.random.SeedSequence(seed, spawn_key=[comm.rank])
generator = np.random.default_rng(stream)
print(f"rank {comm.rank}: {generator.random(3)}\n", end="")
