"""Takes the first rank with its count for itself: test_ranks_may_have_equal_counts"""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    counts = comm.allgather(count)
    first = next_id + sum(counts[: counts.index(count)])
    return list(range(first, first + count)), next_id + comm.allreduce(count)
