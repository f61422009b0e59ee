"""Cannot step along strips with no width: test_b_may_equal_a"""

from collections.abc import Callable

import numpy as np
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
    for x in np.arange(a + (comm.rank + 0.5) * width, b, width * comm.size):
        heights += f(x)
    return comm.allreduce(heights) * width
