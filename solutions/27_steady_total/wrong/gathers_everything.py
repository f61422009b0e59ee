"""Sends the whole ledger: test_little_is_sent"""

import math

from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    return math.fsum(value for part in comm.allgather(values) for value in part)
