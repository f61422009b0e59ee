"""Estimate pi from the mean height of the quarter circle, and add up the blocks in three ways."""

import numpy as np
from mpi4py import MPI

BLOCKS, BLOCK = 600, 1000
UNIT = 2**-40  # whole numbers count in steps of this size


def block_estimate(block: int) -> float:
    """The same float, to the last bit, whichever rank works it out."""
    x = np.random.default_rng(np.random.SeedSequence(2017, spawn_key=(block,))).random(BLOCK)
    return float(4 * np.sqrt(1 - x * x).mean())


def add(values: list[float]) -> float:
    """Left to right. Python's own sum() does this too, but more carefully from version 3.12."""
    total = 0.0
    for value in values:
        total += value
    return total


def as_floats(comm: MPI.Comm, mine: dict[int, float]) -> float:
    return float(comm.allreduce(add(list(mine.values()))))


def in_order(comm: MPI.Comm, mine: dict[int, float]) -> float:
    everything = sorted(pair for part in comm.allgather(mine) for pair in part.items())
    return add([value for _, value in everything])


def as_integers(comm: MPI.Comm, mine: dict[int, float]) -> float:
    units: int = comm.allreduce(sum(round(value / UNIT) for value in mine.values()))
    return units * UNIT


def main() -> None:
    comm = MPI.COMM_WORLD
    mine = {block: block_estimate(block) for block in range(comm.rank, BLOCKS, comm.size)}
    floats, ordered, integers = (
        way(comm, mine) / BLOCKS for way in (as_floats, in_order, as_integers)
    )
    if comm.rank == 0:
        print(f"floats {floats:.16f}  ordered {ordered:.16f}  integers {integers:.16f}")


if __name__ == "__main__":
    main()
