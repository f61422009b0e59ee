"""Pass parcels around a ring of ranks."""

from mpi4py import MPI


def pass_on(comm: MPI.Comm, parcel: object) -> object:
    """Send the parcel to the next rank, and return the one from the rank before."""
    after = (comm.rank + 1) % comm.size
    before = (comm.rank - 1) % comm.size
    # TODO: these lines deadlock. Fix them.
    arrived = comm.recv(source=before)
    comm.send(parcel, dest=after)
    return arrived


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    arrived = pass_on(comm, f"the parcel of rank {comm.rank}")
    print(f"rank {comm.rank} now holds {arrived}\n", end="")
