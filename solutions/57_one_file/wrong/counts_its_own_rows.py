"""Its offset counts its own rows too: test_equal_shares_land_in_rank_order"""

import numpy as np
from mpi4py import MPI


def write_rows(comm: MPI.Intracomm, path: str, rows: np.ndarray) -> None:
    """Make the file hold every rank's rows, in rank order."""
    sizes = comm.allgather(rows.nbytes)
    file = MPI.File.Open(comm, path, MPI.MODE_WRONLY | MPI.MODE_CREATE)
    file.Set_size(sum(sizes))
    file.Write_at_all(sum(sizes[: comm.rank + 1]), np.ascontiguousarray(rows))
    file.Close()
