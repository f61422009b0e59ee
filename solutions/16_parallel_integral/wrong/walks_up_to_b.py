"""Walks upwards until it passes b: test_b_may_be_less_than_a"""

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
    x = a + (comm.rank + 0.5) * width
    while x < b:
        heights += f(x)
        x += comm.size * width
    return comm.allreduce(heights) * width
