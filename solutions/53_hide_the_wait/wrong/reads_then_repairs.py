"""Reads the halos, and fixes those rows later: test_the_step_is_right_and_keeps_the_buffer_rules"""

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
    step(old, new)
    MPI.Request.Waitall(requests)
    step(old[:3], new[:3])
    step(old[-3:], new[-3:])
