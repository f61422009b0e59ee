"""Neighbouring frames, then a gather and a broadcast."""

from collections.abc import Callable

from mpi4py import MPI


def brightest(comm: MPI.Comm, frames: int, load: Callable[[int], list[int]]) -> int:
    """The largest sum of pixels in any frame. Every rank returns it."""
    rank, size = comm.Get_rank(), comm.Get_size()
    mine = range(frames * rank // size, frames * (rank + 1) // size)
    parts = comm.gather([sum(load(number)) for number in mine])
    return comm.bcast(max(sum(parts, [])) if rank == 0 else None)
