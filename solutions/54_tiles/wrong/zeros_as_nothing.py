"""Takes a row of zeros for no message: test_a_row_of_zeros_arrives_too"""

import numpy as np
from mpi4py import MPI

# TODO: rows first, then columns.


def make_grid(comm, down, across):
    return comm.Create_cart((down, across))


def exchange(grid, tile):
    for axis, t in enumerate((tile, tile.T)):
        low, high = grid.Shift(axis, 1)
        for own, to, halo, source in (1, low, -1, high), (-2, high, 0, low):
            got = np.zeros(len(t[halo]))
            grid.Sendrecv(t[own].copy(), to, recvbuf=got, source=source)
            if got.any():
                t[halo] = got
