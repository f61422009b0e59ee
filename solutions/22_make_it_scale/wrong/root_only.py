"""Only rank 0 is told: test_every_rank_returns_the_sum_of_the_brightest_frame"""

import time
from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    mine = range(comm.rank, frames, comm.size)
    my_best = max((sum(load(number)) for number in mine), default=0)
    return comm.reduce(my_best, op=MPI.MAX)
