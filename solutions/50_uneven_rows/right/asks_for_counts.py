"""Rank 0 asks how many numbers each rank has, and names the type."""

import numpy as np
from mpi4py import MPI


def shares(rows: int, ranks: int) -> list[int]:
    """How many rows each rank gets."""
    share, extra = divmod(rows, ranks)
    return [share + 1] * extra + [share] * (ranks - extra)


def deal_rows(comm: MPI.Comm, table: np.ndarray | None, shape: tuple[int, int]) -> np.ndarray:
    """This rank's rows of the table, which only rank 0 has."""
    rows, columns = shape
    heights = shares(rows, comm.size)
    if comm.rank == 0:
        table = np.ascontiguousarray(table)  # its memory must run row by row
    mine = np.empty((heights[comm.rank], columns))
    comm.Scatterv([table, [height * columns for height in heights]], mine, root=0)
    return mine


def collect_rows(comm: MPI.Comm, mine: np.ndarray, shape: tuple[int, int]) -> np.ndarray | None:
    """The whole table on rank 0, and None on the others."""
    counts = comm.gather(mine.size)
    table = np.empty(shape) if comm.rank == 0 else None
    comm.Gatherv(mine.flatten(), [table, counts, MPI.DOUBLE] if comm.rank == 0 else None)
    return table
