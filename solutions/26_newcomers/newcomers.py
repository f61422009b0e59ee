"""Give new particles ids that no other rank gives out."""

from mpi4py import MPI


def new_ids(comm: MPI.Comm, count: int, next_id: int) -> tuple[list[int], int]:
    """The ids of this rank's `count` newcomers, and the lowest id still unused on any rank."""
    first = next_id + (comm.exscan(count) or 0)
    return list(range(first, first + count)), next_id + comm.allreduce(count)


if __name__ == "__main__":
    comm, next_id = MPI.COMM_WORLD, 100
    for count in (comm.rank + 1, 2):
        ids, next_id = new_ids(comm, count, next_id)
        everyone = comm.gather(ids, root=0)
        if comm.rank == 0:
            print(f"ids by rank: {everyone}; the next is {next_id}")
