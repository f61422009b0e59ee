"""Still talks in the loop: test_a_longer_film_needs_no_more_messages"""

import time
from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    best = 0
    for first in range(0, frames, comm.size):
        number = first + comm.rank
        light = sum(load(number)) if number < frames else 0
        best = max(best, comm.allreduce(light, op=MPI.MAX))
    return best
