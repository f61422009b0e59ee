"""Loses a number, but only on many ranks: test_no_number_is_lost_on_many_ranks"""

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
    share = len(items) / parts
    return [items[int(i * share) : int((i + 1) * share)] for i in range(parts)]


def all_steps(comm: MPI.Comm, numbers: list[int] | None) -> list[int] | None:
    """On rank 0, the steps of each number. The other ranks are given None for `numbers`."""
    shares = split(numbers, comm.size) if comm.rank == 0 else None
    mine = comm.scatter(shares, root=0)  # outside any `if`: every rank makes the call
    gathered = comm.gather([steps(number) for number in mine], root=0)
    if comm.rank != 0:
        return None
    return [count for share in gathered for count in share]  # rank order is the list's order
