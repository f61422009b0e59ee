"""Sends float32: test_two_tiles_swap_rows_or_columns"""

import numpy as np
from mpi4py import MPI


def make_grid(comm: MPI.Intracomm, down: int, across: int) -> MPI.Cartcomm:
    """The ranks, laid out `down` high and `across` wide."""
    return comm.Create_cart([down, across])


def pass_on(grid: MPI.Cartcomm, cells: np.ndarray, dest: int, halo: np.ndarray, source: int):
    """Send a row or a column one way, and fill the halo from the other."""
    incoming = halo.astype(np.float32)
    grid.Sendrecv(cells.astype(np.float32), dest=dest, recvbuf=incoming, source=source)
    if source != MPI.PROC_NULL:
        halo[:] = incoming


def exchange(grid: MPI.Cartcomm, tile: np.ndarray) -> None:
    """Fill the tile's four halos from its four neighbours."""
    above, below = grid.Shift(0, 1)
    left, right = grid.Shift(1, 1)
    pass_on(grid, tile[1], above, tile[-1], below)
    pass_on(grid, tile[-2], below, tile[0], above)
    pass_on(grid, tile[:, 1], left, tile[:, -1], right)
    pass_on(grid, tile[:, -2], right, tile[:, 0], left)
