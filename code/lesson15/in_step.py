"""Ranks that meet after every step. The last is half as fast; sleeping stands in for work."""

import time

from mpi4py import MPI

STEPS, STEP_SECONDS = 10, 0.05


def main() -> None:
    comm = MPI.COMM_WORLD
    slowness = 2 if comm.rank == comm.size - 1 else 1
    comm.barrier()
    started, working = time.perf_counter(), 0.0
    for _ in range(STEPS):
        step_started = time.perf_counter()
        time.sleep(STEP_SECONDS * slowness)
        working += time.perf_counter() - step_started
        comm.allreduce(1)
    total = time.perf_counter() - started
    line = f"rank {comm.rank}: {working:.2f} s working, {total - working:.2f} s waiting"
    if lines := comm.gather(f"{line}, {total:.2f} s in all"):
        print("\n".join(lines))


if __name__ == "__main__":
    main()
