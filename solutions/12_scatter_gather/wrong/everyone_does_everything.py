"""Gives every rank the whole list: test_every_rank_does_a_fair_share"""

from mpi4py import MPI


def steps(number: int) -> int:
    """How many steps reach 1, if an even number is halved and an odd one becomes 3n + 1."""
    count = 0
    while number > 1:
        number = 3 * number + 1 if number % 2 else number // 2
        count += 1
    return count


def all_steps(comm: MPI.Comm, numbers: list[int] | None) -> list[int] | None:
    """On rank 0, the steps of each number. The other ranks are given None for `numbers`."""
    return [steps(number) for number in comm.bcast(numbers)]
