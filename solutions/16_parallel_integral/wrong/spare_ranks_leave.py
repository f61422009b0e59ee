"""A rank with no strips skips the collective: test_there_may_be_more_ranks_than_strips"""

from collections.abc import Callable

from mpi4py import MPI


def parallel_area(comm: MPI.Comm, f: Callable, a: float, b: float, strips: int) -> float:
    """The same area, on every rank, with each rank doing its share of the strips."""
    width = (b - a) / strips
    mine = range(comm.rank, strips, comm.size)
    if not mine:
        return 0.0
    return comm.allreduce(sum(f(a + (strip + 0.5) * width) for strip in mine)) * width
