"""Hand out 120 short tasks, several at a time. What is the best size for a batch?

The messages and the memory are real. Sleep stands in for the work, and for a slow network.
"""

import sys
import time
import tracemalloc

from mpi4py import MPI

comm = MPI.COMM_WORLD
TASKS, TASK_SECONDS, TASK_BYTES = 120, 0.01, 200_000
REQUEST_SECONDS = 0.02


def manage(size: int) -> int:
    """Answer each request with the data of `size` tasks. Returns the number of batches."""
    counts = [min(size, TASKS - first) for first in range(0, TASKS, size)]
    for count in counts + [0] * (comm.size - 1):  # an empty batch means stop
        comm.send([bytes(TASK_BYTES) for _ in range(count)], dest=comm.recv())
    return len(counts)


def work() -> float:
    """Fetch batches and do them. Returns the most megabytes that were held at once."""
    tracemalloc.start()
    while batch := comm.sendrecv(comm.rank, dest=0, source=0):
        time.sleep(REQUEST_SECONDS + TASK_SECONDS * len(batch))
        batch.clear()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    words = sys.argv[1:]
    if comm.size == 1 or not words or not all(word.isdecimal() and int(word) for word in words):
        usage = "Give some batch sizes: mpirun -n 4 python code/lesson11/batches.py 1 10 100"
        sys.exit(1 if comm.rank else usage)
    if comm.rank == 0:
        print("size  batches  seconds  peak MB in a worker")
    for size in map(int, words):
        comm.barrier()
        started = time.perf_counter()
        batches, peak = (manage(size), 0.0) if comm.rank == 0 else (0, work())
        peak = comm.allreduce(peak, op=MPI.MAX)
        if comm.rank == 0:
            print(f"{size:4} {batches:8} {time.perf_counter() - started:8.2f} {peak:8.1f}")


if __name__ == "__main__":
    main()
