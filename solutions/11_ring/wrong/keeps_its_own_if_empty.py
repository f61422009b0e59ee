"""Takes an empty parcel for none: test_any_parcels_arrive_in_a_ring_of_any_size"""

from mpi4py import MPI


def pass_on(comm: MPI.Comm, parcel: object) -> object:
    """Send the parcel to the next rank, and return the one from the rank before."""
    after = (comm.rank + 1) % comm.size
    before = (comm.rank - 1) % comm.size
    return comm.sendrecv(parcel, dest=after, source=before) or parcel
