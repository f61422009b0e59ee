"""Rank 0 loads everything: test_the_ranks_share_the_loading"""

import time
from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    film = comm.bcast([load(number) for number in range(frames)] if comm.rank == 0 else None)
    my_best = max(map(sum, film[comm.rank :: comm.size]), default=0)
    return comm.allreduce(my_best, op=MPI.MAX)
