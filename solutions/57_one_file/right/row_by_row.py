"""A prefix sum for the offset, and one write a row."""

import numpy as np
from mpi4py import MPI


def write_rows(comm: MPI.Intracomm, path: str, rows: np.ndarray) -> None:
    """Make the file hold every rank's rows, in rank order."""
    offset = comm.exscan(rows.nbytes) or 0
    file = MPI.File.Open(comm, path, MPI.MODE_WRONLY | MPI.MODE_CREATE)
    file.Set_size(0)
    comm.Barrier()
    for number, row in enumerate(rows):
        file.Write_at(offset + number * row.nbytes, row.copy())
    file.Close()
