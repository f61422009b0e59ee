"""Find the area under a curve, with the strips shared among ranks."""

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
    return serial_area(f, a, b, strips)  # TODO: every rank does every strip


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    started = MPI.Wtime()
    area = parallel_area(comm, lambda x: 4 / (1 + x * x), 0, 1, 3_000_000)
    seconds = MPI.Wtime() - started
    if comm.rank == 0:
        print(f"area {area:.15f}, {abs(area - math.pi):.0e} from pi, in {seconds:.2f} s")
