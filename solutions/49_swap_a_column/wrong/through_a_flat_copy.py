"""Writes into ravel(), which copies a view: test_a_table_may_be_a_view"""

import numpy as np
from mpi4py import MPI


def swap_column(comm: MPI.Comm, table: np.ndarray, column: int) -> None:
    """Replace that column of the table by the other rank's."""
    other = 1 - comm.rank
    outgoing = table[:, column].copy()  # a column has gaps, and a message may not
    incoming = np.empty_like(outgoing)
    comm.Sendrecv(outgoing, dest=other, recvbuf=incoming, source=other)
    width = table.shape[1]
    table.ravel()[column % width :: width] = incoming
