"""Rank 0 breaks the circle of waiting by sending first."""

from mpi4py import MPI


def pass_on(comm: MPI.Comm, parcel: object) -> object:
    """Send the parcel to the next rank, and return the one from the rank before."""
    after = (comm.rank + 1) % comm.size
    before = (comm.rank - 1) % comm.size
    if comm.rank == 0:
        comm.send(parcel, dest=after)
        return comm.recv(source=before)
    arrived = comm.recv(source=before)
    comm.send(parcel, dest=after)
    return arrived
