"""Plain files: rank 0 empties the file, and the others add to it in turn."""

import numpy as np
from mpi4py import MPI


def write_rows(comm: MPI.Intracomm, path: str, rows: np.ndarray) -> None:
    """Make the file hold every rank's rows, in rank order."""
    for turn in range(comm.size):
        if turn == comm.rank:
            with open(path, "ab" if turn else "wb") as file:
                file.write(rows.tobytes())
        comm.Barrier()
