"""The inclusive sum, less this rank's own count."""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    end = next_id + comm.scan(count)
    first = end - count
    return list(range(first, first + count)), comm.bcast(end, root=comm.size - 1)
