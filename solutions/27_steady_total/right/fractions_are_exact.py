"""Every float is a fraction, and fractions add without rounding."""

from fractions import Fraction

from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    return float(comm.allreduce(sum(map(Fraction, values))))
