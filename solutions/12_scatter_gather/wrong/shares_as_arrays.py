"""The shares are arrays, whose numbers overflow: test_large_numbers_stay_exact"""

import numpy as np
from mpi4py import MPI


def steps(number: int) -> int:
    """How many steps reach 1, if an even number is halved and an odd one becomes 3n + 1."""
    count = 0
    while number > 1:
        number = 3 * number + 1 if number % 2 else number // 2
        count += 1
    return count


def split(items: list, parts: int) -> list[list]:
    """The items, in order, cut into that many lists of nearly equal length."""
    return [items[len(items) * i // parts : len(items) * (i + 1) // parts] for i in range(parts)]


def all_steps(comm: MPI.Comm, numbers: list[int] | None) -> list[int] | None:
    """On rank 0, the steps of each number. The other ranks are given None for `numbers`."""
    shares = np.array_split(numbers, comm.size) if comm.rank == 0 else None
    mine = comm.scatter(shares, root=0)  # outside any `if`: every rank makes the call
    gathered = comm.gather([steps(number) for number in mine], root=0)
    if comm.rank != 0:
        return None
    return [count for share in gathered for count in share]  # rank order is the list's order
