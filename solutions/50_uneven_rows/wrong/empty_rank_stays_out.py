"""A rank with no rows does not call Gatherv: test_rows_are_collected_on_rank_0"""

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
    if len(mine) == 0:
        return None
    rows, columns = shape
    counts = [height * columns for height in shares(rows, comm.size)]
    table = np.empty(shape) if comm.rank == 0 else None
    comm.Gatherv(np.ascontiguousarray(mine), [table, counts], root=0)
    return table
