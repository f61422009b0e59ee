"""Copies the lesson's unit: test_equal_entries_are_added_accurately_too"""

from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    unit = 2**-40
    return comm.allreduce(sum(round(value / unit) for value in values)) * unit
