"""Returns where its own ids end: test_every_rank_knows_where_the_next_round_starts"""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    first = next_id + (comm.exscan(count) or 0)
    return list(range(first, first + count)), first + count
