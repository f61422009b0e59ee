"""Step a plate until it changes little, with two tolerances, and print its centre each time."""

import numpy as np
from heat.plate import rows_of
from mpi4py import MPI
from mpi_heat import exchange, neighbours
from serial_heat import new_plate, step

N = 49  # This is odd, so that one cell is at the centre.
comm = MPI.COMM_WORLD


def settle(tolerance: float) -> None:
    rows = rows_of(comm.rank, comm.size, N)
    above, below = neighbours(comm, N)
    old, new = new_plate(N, rows), new_plate(N, rows)
    steps, largest = 0, np.inf
    while largest >= tolerance:
        exchange(comm, old, above, below)
        step(old, new)
        mine = np.abs(new[1:-1] - old[1:-1]).max(initial=0)  # 0 if there are no rows
        largest = comm.allreduce(mine, op=MPI.MAX)
        old, new = new, old
        steps += 1
    if N // 2 in rows:
        centre = old[1:-1, 1:-1][N // 2 - rows.start, N // 2]
        print(f"tolerance {tolerance:.4f}: after {steps} steps the centre is at {centre:.1f}")


if __name__ == "__main__":
    settle(0.01)
    settle(0.5 / N**2)
