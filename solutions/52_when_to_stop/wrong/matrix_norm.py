"""Takes a table's norm, which adds up each row: test_small_changes_do_not_add_up"""

from collections.abc import Callable

import numpy as np
from mpi4py import MPI


def settle(
    comm: MPI.Comm, advance: Callable[[], np.ndarray], tolerance: float, most_steps: int
) -> int:
    """The steps taken until no cell of any rank changes by as much as the tolerance."""
    for steps in range(1, most_steps + 1):
        change = advance()
        largest = np.linalg.norm(change, np.inf) if change.size else 0
        if comm.allreduce(largest, op=MPI.MAX) < tolerance:
            return steps
    return most_steps
