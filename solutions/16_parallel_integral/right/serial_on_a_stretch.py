"""Gives each rank a run of whole strips, and lets the serial function do them."""

from collections.abc import Callable

from mpi4py import MPI


def serial_area(f: Callable, a: float, b: float, strips: int) -> float:
    """The area under f from a to b: a sum of thin strips, each as high as f at its middle."""
    width = (b - a) / strips
    heights = 0.0
    for strip in range(strips):
        heights += f(a + (strip + 0.5) * width)
    return heights * width


def parallel_area(comm: MPI.Comm, f: Callable, a: float, b: float, strips: int) -> float:
    """The same area, on every rank, with each rank doing its share of the strips."""
    width = (b - a) / strips
    start, stop = strips * comm.rank // comm.size, strips * (comm.rank + 1) // comm.size
    mine = 0.0
    if stop > start:
        mine = serial_area(f, a + start * width, a + stop * width, stop - start)
    return comm.bcast(comm.reduce(mine))
