"""Counts the workers still going, and keeps results by number."""

from collections.abc import Callable

from mpi4py import MPI


def manage(comm: MPI.Comm, tasks: list[int]) -> list[int]:
    """Rank 0: get every task done, and return the results in the order of the tasks."""
    found, given, going = {}, 0, comm.size - 1
    while going:
        rank, number, result = comm.recv()
        found[number] = result
        if given < len(tasks):
            comm.send((given, tasks[given]), dest=rank)
            given += 1
        else:
            comm.send(None, dest=rank)
            going -= 1
    return [found[number] for number in range(len(tasks))]


def work(comm: MPI.Comm, do: Callable[[int], int]) -> None:
    """Every other rank: report the last result, which also asks for a task, until told None."""
    number = result = None
    while (order := comm.sendrecv((comm.rank, number, result), dest=0, source=0)) is not None:
        number, task = order
        result = do(task)
