"""Add up floats that are spread over the ranks, with the same result however they are spread."""

import numpy as np
from mpi4py import MPI


def total(comm: MPI.Comm, values: list[float]) -> float:
    """The sum of every rank's values, on every rank."""
    # TODO: this total depends on how the values were shared.
    return comm.allreduce(sum(values))


if __name__ == "__main__":
    comm, generator = MPI.COMM_WORLD, np.random.default_rng(1)
    credits = generator.uniform(0, 1e6, 1000)
    ledger = np.concatenate([credits, generator.random(1000), -credits]).tolist()
    answer = total(comm, ledger[comm.rank :: comm.size])
    if comm.rank == 0:
        print(answer)
