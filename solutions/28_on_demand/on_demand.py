"""Hand out tasks to whichever worker is free."""

import time
from collections.abc import Callable

from mpi4py import MPI


def manage(comm: MPI.Comm, tasks: list[int]) -> list[int]:
    """Rank 0: get every task done, and return the results in the order of the tasks."""
    results = [0] * len(tasks)
    # Each worker's last result arrives with the request that is answered by None.
    for order in [*enumerate(tasks), *[None] * (comm.size - 1)]:
        rank, number, result = comm.recv(source=MPI.ANY_SOURCE)
        if number is not None:
            results[number] = result
        comm.send(order, dest=rank)
    return results


def work(comm: MPI.Comm, do: Callable[[int], int]) -> None:
    """Every other rank: report the last result, which also asks for a task, until told None."""
    number = result = None
    while (order := comm.sendrecv((comm.rank, number, result), dest=0, source=0)) is not None:
        number, task = order
        result = do(task)


if __name__ == "__main__":
    if MPI.COMM_WORLD.size < 2:
        raise SystemExit("This needs a manager and some workers: start it with mpirun -n 3.")

    def square(task: int) -> int:
        time.sleep(0.4 if MPI.COMM_WORLD.rank == 1 else 0.05)
        return task * task

    started = time.perf_counter()
    if MPI.COMM_WORLD.rank == 0:
        print(manage(MPI.COMM_WORLD, list(range(12))), f"{time.perf_counter() - started:.1f} s")
    else:
        work(MPI.COMM_WORLD, square)
