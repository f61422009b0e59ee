"""Counts its own newcomers: test_ids_continue_from_rank_to_rank"""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    first = next_id + comm.scan(count)
    return list(range(first, first + count)), next_id + comm.allreduce(count)
