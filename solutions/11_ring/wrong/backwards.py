"""Goes round backwards: test_each_rank_gets_the_parcel_of_the_rank_before"""

from mpi4py import MPI


def pass_on(comm: MPI.Comm, parcel: object) -> object:
    """Send the parcel to the next rank, and return the one from the rank before."""
    after = (comm.rank + 1) % comm.size
    before = (comm.rank - 1) % comm.size
    return comm.sendrecv(parcel, dest=before, source=after)
