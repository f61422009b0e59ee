"""Add up every rank's hits and share the total. On two or more ranks it never ends."""

from attach import invite_samplers
from mpi4py import MPI


def add_up(comm: MPI.Comm, hits: int) -> int | None:
    if comm.rank == 0:
        return comm.reduce(hits, root=0)
    return None


def share(comm: MPI.Comm, total: int | None) -> None:
    total = comm.bcast(total, root=0)
    print(f"rank {comm.rank} has the total, {total}")


comm = MPI.COMM_WORLD
invite_samplers(f"rank{comm.rank}")
total = add_up(comm, hits=785)
share(comm, total)
