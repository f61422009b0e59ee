"""Rank 0 empties the file while the others write: test_equal_shares_land_in_rank_order"""

import numpy as np
from mpi4py import MPI


def write_rows(comm: MPI.Intracomm, path: str, rows: np.ndarray) -> None:
    """Make the file hold every rank's rows, in rank order."""
    start = sum(comm.allgather(rows.nbytes)[: comm.rank])
    file = MPI.File.Open(comm, path, MPI.MODE_WRONLY | MPI.MODE_CREATE)
    if comm.rank == 0:
        open(path, "wb").close()
    file.Write_at(start, np.ascontiguousarray(rows))
    file.Close()
