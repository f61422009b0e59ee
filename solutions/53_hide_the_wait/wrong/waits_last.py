"""Waits for the sends last: test_the_inner_rows_are_computed_while_the_halos_travel"""

import numpy as np
from mpi4py import MPI


def step(old: np.ndarray, new: np.ndarray) -> None:
    """Compute all of `new` but its border. Both may be slices of rows."""
    new[1:-1, 1:-1] = (old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]) / 4


def overlapped_step(comm: MPI.Comm, old: np.ndarray, new: np.ndarray) -> None:
    """Fill the halos of `old`, and compute the own rows of `new`."""
    above = comm.rank - 1 if comm.rank > 0 else MPI.PROC_NULL
    below = comm.rank + 1 if comm.rank < comm.size - 1 else MPI.PROC_NULL
    requests = [comm.Irecv(old[0], source=above), comm.Irecv(old[-1], source=below)]
    requests += [comm.Isend(old[1], dest=above), comm.Isend(old[-2], dest=below)]
    step(old[1:-1], new[1:-1])  # reads the rows that are being sent, which is allowed
    MPI.Request.Waitall(requests[:2])
    step(old[:3], new[:3])
    step(old[-3:], new[-3:])
    MPI.Request.Waitall(requests[2:])
