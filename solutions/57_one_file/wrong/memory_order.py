"""Copies a.T column by column: test_uneven_shares_and_views"""

import numpy as np
from mpi4py import MPI


def write_rows(comm: MPI.Intracomm, path: str, rows: np.ndarray) -> None:
    """Make the file hold every rank's rows, in rank order."""
    sizes = comm.allgather(rows.nbytes)
    file = MPI.File.Open(comm, path, MPI.MODE_WRONLY | MPI.MODE_CREATE)
    file.Set_size(sum(sizes))
    file.Write_at_all(sum(sizes[: comm.rank]), np.copy(rows))
    file.Close()
