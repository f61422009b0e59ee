"""Sends the rows as float32: test_two_ranks_fill_each_others_halos"""

import numpy as np
from mpi4py import MPI


def exchange(comm: MPI.Comm, strip: np.ndarray) -> None:
    """Fill strip[0] and strip[-1] with the nearest own rows of the ranks above and below."""
    above = comm.rank - 1 if comm.rank > 0 else MPI.PROC_NULL
    below = comm.rank + 1 if comm.rank < comm.size - 1 else MPI.PROC_NULL
    halo = strip[-1].astype(np.float32)
    comm.Sendrecv(strip[1].astype(np.float32), dest=above, recvbuf=halo, source=below)
    if below != MPI.PROC_NULL:
        strip[-1] = halo
    comm.Sendrecv(strip[-2], dest=below, recvbuf=strip[0], source=above)  # all pass a row down


def step(plate: np.ndarray) -> None:
    above, below, left, right = plate[:-2, 1:-1], plate[2:, 1:-1], plate[1:-1, :-2], plate[1:-1, 2:]
    plate[1:-1, 1:-1] = (above + below + left + right) / 4
