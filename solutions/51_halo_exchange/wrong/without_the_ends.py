"""Sends each row without its ends: test_two_ranks_fill_each_others_halos"""

from mpi4py import MPI


def exchange(comm, strip):
    above = comm.rank - 1 if comm.rank > 0 else MPI.PROC_NULL
    below = comm.rank + 1 if comm.rank < comm.size - 1 else MPI.PROC_NULL
    comm.Sendrecv(strip[1, 1:-1], above, recvbuf=strip[-1, 1:-1], source=below)
    comm.Sendrecv(strip[-2, 1:-1], below, recvbuf=strip[0, 1:-1], source=above)
