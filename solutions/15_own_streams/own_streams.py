"""Catch ranks that throw the same darts, and then stop them doing it."""

import numpy as np
from mpi4py import MPI


def count_repeats(comm: MPI.Comm, numbers: list[float]) -> int | None:
    """On rank 0: how many of all the ranks' numbers are copies of another."""
    gathered = comm.gather(numbers, root=0)
    if comm.rank != 0:
        return None
    everything = [number for share in gathered for number in share]
    return len(everything) - len(set(everything))


def my_generator(comm: MPI.Comm, seed: int) -> np.random.Generator:
    """This rank's generator, for the run with this seed."""
    # The seed and the rank stay apart, so no other pair of them can give this stream.
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(comm.rank,)))


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    first = my_generator(comm, 2017).random(1000).tolist()
    second = my_generator(comm, 2018).random(1000).tolist()
    in_one, in_two = count_repeats(comm, first), count_repeats(comm, first + second)
    if comm.rank == 0:
        print(f"one run:  {in_one} of {1000 * comm.size} numbers are repeats")
        print(f"two runs: {in_two} of {2000 * comm.size} numbers are repeats")
