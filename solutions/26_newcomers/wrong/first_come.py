"""Lists the counts as they arrive: test_ids_continue_from_rank_to_rank"""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    if comm.rank == 0:
        counts = [count] + [comm.recv(source=MPI.ANY_SOURCE) for _ in range(1, comm.size)]
    else:
        comm.send(count, dest=0)
    counts = comm.bcast(counts if comm.rank == 0 else None)
    first = next_id + sum(counts[: comm.rank])
    return list(range(first, first + count)), next_id + sum(counts)
