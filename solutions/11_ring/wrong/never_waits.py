"""Never waits for its isend: test_every_message_is_waited_for"""

from mpi4py import MPI


def pass_on(comm, parcel):
    request = comm.isend(parcel, dest=(comm.rank + 1) % comm.size)
    got = comm.recv(source=(comm.rank - 1) % comm.size)
    return got
