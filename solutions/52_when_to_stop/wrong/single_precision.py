"""Compares in float32: test_a_change_may_be_very_near_the_tolerance"""

from collections.abc import Callable

import numpy as np
from mpi4py import MPI


def settle(
    comm: MPI.Comm, advance: Callable[[], np.ndarray], tolerance: float, most_steps: int
) -> int:
    """The steps taken until no cell of any rank changes by as much as the tolerance."""
    for steps in range(1, most_steps + 1):
        largest = float(np.abs(advance()).astype(np.float32).max(initial=0))
        if comm.allreduce(largest, op=MPI.MAX) < tolerance:
            return steps
    return most_steps
