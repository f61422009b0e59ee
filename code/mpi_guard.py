"""Import this first, and a mistake ends an MPI job with one message, never a hang.

It starts MPI as `from mpi4py import MPI` would, with the checks in safe_mpi.py. A program of
your own can do without it: run that with `python -m mpi4py`.
"""

from safe_mpi import on_rank_0, start_mpi

# isort: split
import pi_helpers

_world = start_mpi()


def read_arguments() -> tuple[int, int]:
    """Read the number of samples and the seed. A bad one is reported once, not by every rank."""
    return on_rank_0(_world, pi_helpers.read_arguments)
