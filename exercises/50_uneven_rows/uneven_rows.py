"""Share a table's rows among the ranks, and collect them again."""

import numpy as np
from mpi4py import MPI


def deal_rows(comm: MPI.Comm, table: np.ndarray | None, shape: tuple[int, int]) -> np.ndarray:
    """This rank's rows of the table, which only rank 0 has."""
    rows, columns = shape
    # TODO: calculate the counts, make the array that receives, and call Scatterv.
    raise NotImplementedError


def collect_rows(comm: MPI.Comm, mine: np.ndarray, shape: tuple[int, int]) -> np.ndarray | None:
    """The whole table on rank 0, and None on the others."""
    rows, columns = shape
    # TODO
    raise NotImplementedError


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    table = np.arange(14.0).reshape(7, 2) if comm.rank == 0 else None
    mine = deal_rows(comm, table, (7, 2))
    print(f"rank {comm.rank} has {mine.tolist()}\n", end="")
    table = collect_rows(comm, mine * 10, (7, 2))
    if comm.rank == 0:
        print(table.tolist())
