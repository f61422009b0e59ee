"""Pass parcels around a ring of ranks."""

from mpi4py import MPI


def pass_on(comm: MPI.Comm, parcel: object) -> object:
    """Send the parcel to the next rank, and return the one from the rank before."""
    after = (comm.rank + 1) % comm.size
    before = (comm.rank - 1) % comm.size
    # One call that does both lets MPI choose an order that cannot deadlock.
    return comm.sendrecv(parcel, dest=after, source=before)


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    arrived = pass_on(comm, f"the parcel of rank {comm.rank}")
    print(f"rank {comm.rank} now holds {arrived}\n", end="")
