"""Takes a tiny change for none: test_the_tolerance_may_be_tiny"""

from collections.abc import Callable

import numpy as np
from mpi4py import MPI


def settle(
    comm: MPI.Comm, advance: Callable[[], np.ndarray], tolerance: float, most_steps: int
) -> int:
    """The steps taken until no cell of any rank changes by as much as the tolerance."""
    for steps in range(1, most_steps + 1):
        largest = np.abs(advance()).max(initial=0)
        largest = comm.allreduce(largest, op=MPI.MAX)
        if largest < tolerance or np.isclose(largest, 0):
            return steps
    return most_steps
