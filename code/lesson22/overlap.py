"""A model of the heat program's step, taken in three ways.

The messages are real. The computing is a sleep, so the ranks need no cores of their own.
They form a ring, so that each has two neighbours, as a strip in the middle of a plate has.
"""

import statistics
import time
from collections.abc import Callable

import numpy as np
from mpi4py import MPI

COMPUTING_SECONDS = 1.6  # for the whole plate
ROW_CELLS = 31_250  # 250,000 bytes
PIECES = 20
ROUNDS = 3

comm = MPI.COMM_WORLD
above, below = (comm.rank - 1) % comm.size, (comm.rank + 1) % comm.size
first_row, last_row, upper_halo, lower_halo = np.ones((4, ROW_CELLS))


def compute(requests: list[MPI.Request]) -> None:
    """Sleep for this rank's share of the computing, and let MPI move the messages meanwhile."""
    share = COMPUTING_SECONDS / comm.size
    end = time.perf_counter() + share
    while (left := end - time.perf_counter()) > 0:
        MPI.Request.Testall(requests)
        time.sleep(min(left, share / PIECES))


def start_messages() -> list[MPI.Request]:
    receives = [comm.Irecv(lower_halo, source=below), comm.Irecv(upper_halo, source=above)]
    sends = [comm.Isend(first_row, dest=above), comm.Isend(last_row, dest=below)]
    return receives + sends


def blocking() -> None:
    comm.Sendrecv(first_row, dest=above, recvbuf=lower_halo, source=below)
    comm.Sendrecv(last_row, dest=below, recvbuf=upper_halo, source=above)
    compute([])


def wait_first() -> None:
    requests = start_messages()
    MPI.Request.Waitall(requests)
    compute(requests)


def overlapped() -> None:
    requests = start_messages()
    compute(requests)
    MPI.Request.Waitall(requests)


def seconds_of(step: Callable[[], None]) -> float:
    """Time one step, on the rank that takes longest."""
    comm.Barrier()
    started = time.perf_counter()
    step()
    return float(comm.allreduce(time.perf_counter() - started, op=MPI.MAX))


def main() -> None:
    steps = [blocking, wait_first, overlapped]
    rounds = [{step: seconds_of(step) for step in steps} for _ in range(ROUNDS)]
    medians = {step: statistics.median(each[step] for each in rounds) for step in steps}
    if comm.rank == 0:
        times = ", ".join(f"{step.__name__} {medians[step]:.2f} s" for step in steps)
        print(f"{comm.size} ranks: {times}")


if __name__ == "__main__":
    main()
