"""Takes a slice, which is empty for -1: test_other_shapes_and_kinds_of_number"""

import numpy as np
from mpi4py import MPI


def swap_column(comm, table, column):
    buffer = table[:, column : column + 1].copy()
    comm.Sendrecv_replace(buffer, dest=1 - comm.rank, source=1 - comm.rank)
    table[:, column : column + 1] = buffer
