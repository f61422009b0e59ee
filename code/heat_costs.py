"""Time the two parts of a step apart: computing an N by N plate, and one halo exchange."""

import time

import mpi_guard  # noqa: F401  (first: from here on, an error on one rank ends them all)

# isort: split
from heat.options import new_parser, sizes
from heat.plate import rows_of
from heat.ranks import require_memory_on_every_node
from mpi4py import MPI
from mpi_heat import exchange, neighbours
from safe_mpi import on_rank_0
from serial_heat import new_plate, step


def main() -> None:
    comm = MPI.COMM_WORLD
    n, steps = on_rank_0(comm, lambda: sizes(new_parser().parse_args(), least_steps=1))
    require_memory_on_every_node(comm, n)
    rows = rows_of(comm.rank, comm.size, n)
    above, below = neighbours(comm, n)
    old, new = new_plate(n, rows), new_plate(n, rows)
    exchange(comm, old, above, below)  # the first message also makes the connection
    comm.Barrier()
    started = time.perf_counter()
    for _ in range(steps):
        exchange(comm, old, above, below)
    exchanged = time.perf_counter()
    for _ in range(steps):
        step(old, new)
    computing = comm.reduce((time.perf_counter() - exchanged) / steps, root=0)
    exchanging = comm.reduce((exchanged - started) / steps, op=MPI.MAX, root=0)
    if computing is not None and exchanging is not None:
        print(f"computing the whole plate: {1000 * computing:.4f} ms per step")
        print(f"one exchange:              {1000 * exchanging:.4f} ms")


if __name__ == "__main__":
    main()
