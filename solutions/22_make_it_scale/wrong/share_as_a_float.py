"""Loses a frame, but only on many ranks: test_no_frame_is_lost_on_many_ranks"""

import time
from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    share = frames / comm.size
    mine = range(int(comm.rank * share), int((comm.rank + 1) * share))
    my_best = max((sum(load(number)) for number in mine), default=0)
    return comm.allreduce(my_best, op=MPI.MAX)
