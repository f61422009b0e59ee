"""Rank 0 spawns the streams and scatters them. Adding lists joins them."""

import numpy as np
from mpi4py import MPI


def count_repeats(comm: MPI.Comm, numbers: list[float]) -> int | None:
    """On rank 0: how many of all the ranks' numbers are copies of another."""
    everything = comm.allreduce(list(numbers))
    return len(everything) - len(np.unique(everything))


def my_generator(comm: MPI.Comm, seed: int) -> np.random.Generator:
    """This rank's generator, for the run with this seed."""
    children = np.random.SeedSequence(seed).spawn(comm.size) if comm.rank == 0 else None
    return np.random.default_rng(comm.scatter(children))
