"""Rounds too much away: test_the_total_is_accurate"""

from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    unit = 2**-30
    return comm.allreduce(sum(round(value / unit) for value in values)) * unit
