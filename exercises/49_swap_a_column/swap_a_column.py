"""Two ranks swap one column of their tables."""

import numpy as np
from mpi4py import MPI


def swap_column(comm: MPI.Comm, table: np.ndarray, column: int) -> None:
    """Replace that column of the table by the other rank's."""
    other = 1 - comm.rank
    # TODO: fix these lines.
    incoming = np.empty(len(table))
    comm.Send(table[:, column], dest=other)
    comm.Recv(incoming, source=other)
    table[:, column] = incoming


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    table = np.full((2, 3), comm.rank + 1)
    swap_column(comm, table, 1)
    print(f"rank {comm.rank} now has {table.tolist()}\n", end="")
