"""Still rounds each subtotal: test_the_total_is_the_same_however_the_values_are_shared"""

import math

from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    return math.fsum(comm.allgather(math.fsum(values)))
