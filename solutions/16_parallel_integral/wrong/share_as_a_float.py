"""Loses a strip, but only on many ranks: test_no_strip_is_lost_on_many_ranks"""

import math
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
    heights = 0.0
    share = strips / comm.size
    for strip in range(int(comm.rank * share), int((comm.rank + 1) * share)):
        heights += f(a + (strip + 0.5) * width)
    return comm.allreduce(heights) * width
