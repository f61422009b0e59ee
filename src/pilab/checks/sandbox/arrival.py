"""Forces the order in which messages arrive during one trial of a learner's function."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pilab.checks.sandbox.worker import mpi_interceptor
from pilab.inside.verify.arrival import Order, SendsInTurn


def orders_for(ranks: int) -> list[Order]:
    """List the orders to try: up, down after rank 0 (which often hands out work), and down."""
    upwards = tuple(range(ranks))
    return list(dict.fromkeys([upwards, (0, *upwards[:0:-1]), upwards[::-1]]))


@contextmanager
def arriving_in(order: Order, comm: Any, folder: Path) -> Iterator[Any]:
    """Make messages arrive in that order of ranks, and `comm` stand in for COMM_WORLD."""
    from mpi4py import MPI

    world, turns = MPI.COMM_WORLD, SendsInTurn(comm, order, folder)
    vars(MPI)["COMM_WORLD"] = comm
    try:
        with mpi_interceptor().listening(turns):
            yield comm
    finally:
        vars(MPI)["COMM_WORLD"] = world
        turns.finish()
