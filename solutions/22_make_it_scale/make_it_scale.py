"""Find the brightest frame of a film, on any number of ranks."""

import time
from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    mine = range(comm.rank, frames, comm.size)
    my_best = max((sum(load(number)) for number in mine), default=0)
    return comm.allreduce(my_best, op=MPI.MAX)


if __name__ == "__main__":

    def slow_load(number: int) -> list[int]:
        time.sleep(0.005)  # stands in for decoding a picture
        return [number * pixel % 251 for pixel in range(100)]

    answer = brightest(MPI.COMM_WORLD, 200, slow_load)
    if MPI.COMM_WORLD.rank == 0:
        print("The brightest frame adds up to", answer)
