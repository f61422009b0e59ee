"""Share a list of jobs among the ranks, and collect the results in order."""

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
    # TODO: rank 0 does all of the work. Share it.
    if comm.rank == 0:
        return [steps(number) for number in numbers]
    return None


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    results = all_steps(comm, [6, 7, 27, 97, 1, 871, 12] if comm.rank == 0 else None)
    if comm.rank == 0:
        print(results)
