"""Every rank learns every count, and adds them up itself."""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    counts = comm.allgather(count)
    first = next_id + sum(counts[: comm.rank])
    return list(range(first, first + count)), next_id + sum(counts)
