"""Redoes a row at each end: test_the_inner_rows_are_computed_while_the_halos_travel"""

import numpy as np
from mpi4py import MPI


def step(old: np.ndarray, new: np.ndarray) -> None:
    """Compute all of `new` but its border. Both may be slices of rows."""
    new[1:-1, 1:-1] = (old[:-2, 1:-1] + old[2:, 1:-1] + old[1:-1, :-2] + old[1:-1, 2:]) / 4


def overlapped_step(comm: MPI.Comm, old: np.ndarray, new: np.ndarray) -> None:
    """Fill the halos of `old`, and compute the own rows of `new`."""
    above = comm.rank - 1 if comm.rank > 0 else MPI.PROC_NULL
    below = comm.rank + 1 if comm.rank < comm.size - 1 else MPI.PROC_NULL
    requests = [
        comm.Irecv(old[0], above),
        comm.Irecv(old[-1], below),
        comm.Isend(old[1], above),
        comm.Isend(old[-2], below),
    ]
    step(old[1:-1], new[1:-1])
    MPI.Request.Waitall(requests)
    step(old[:4], new[:4])
    step(old[-4:], new[-4:])
