"""Share out 24 tasks, and record who worked when. Rank 0 manages; the others work.

A task sleeps instead of computing, so that a laptop with two cores behaves like a cluster.
"""

import argparse
import sys
import time
from collections.abc import Iterable, Iterator

from mpi4py import MPI
from timeline import Span, save

comm = MPI.COMM_WORLD
WORKERS = comm.size - 1
UNEVEN = [0.005 * number for number in range(1, 25)]  # seconds a task: 1.5 s in all
EVEN = [1.5 / 24] * 24


def static(tasks: list[float]) -> list[float]:
    """One stretch of neighbouring tasks."""
    return tasks[len(tasks) * (comm.rank - 1) // WORKERS : len(tasks) * comm.rank // WORKERS]


def cyclic(tasks: list[float]) -> list[float]:
    """Dealt round like cards."""
    return tasks[comm.rank - 1 :: WORKERS]


def dynamic(tasks: list[float]) -> Iterator[float]:
    """Whichever task is next, whenever this rank is free."""
    while (number := comm.sendrecv(comm.rank, dest=0, source=0)) is not None:
        yield tasks[number]


def manage(tasks: list[float]) -> None:
    """Answer each request with a task's number, and at the end with None, once a worker."""
    for answer in list(range(len(tasks))) + [None] * WORKERS:
        asker = comm.recv(source=MPI.ANY_SOURCE)
        comm.send(answer, dest=asker)


def work(my_tasks: Iterable[float], slowness: int) -> list[Span]:
    spans, zero = [], time.perf_counter()
    for seconds in my_tasks:
        start = time.perf_counter() - zero
        time.sleep(seconds * slowness)
        spans.append((start, time.perf_counter() - zero, ""))
    return spans


def report(name: str, rows: list[list[Span]]) -> None:
    finish = max(end for spans in rows for _, end, _ in spans)
    for rank, spans in enumerate(rows, start=1):
        busy = sum(end - start for start, end, _ in spans)
        print(f"rank {rank}: {len(spans):2} tasks, busy {busy:.2f} s, idle {finish - busy:.2f} s")
    print(f"{name}: finished in {finish:.2f} s")
    save(name, {f"rank {rank}": spans for rank, spans in enumerate(rows, start=1)})


def main() -> None:
    schedules = {"static": static, "cyclic": cyclic, "dynamic": dynamic}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schedule", choices=schedules)
    parser.add_argument("--slow", action="store_true", help="even tasks, but rank 1 is 4x slower")
    options = parser.parse_args()
    if not WORKERS:
        sys.exit("This needs a manager and some workers: start it with mpirun -n 4.")
    tasks = EVEN if options.slow else UNEVEN
    spans = []
    comm.barrier()  # every rank waits here for the rest, so that their clocks start together
    if comm.rank > 0:
        slowness = 4 if options.slow and comm.rank == 1 else 1
        spans = work(schedules[options.schedule](tasks), slowness)
    elif options.schedule == "dynamic":
        manage(tasks)
    if rows := comm.gather(spans, root=0):
        report(f"{options.schedule}_slow" if options.slow else options.schedule, rows[1:])


if __name__ == "__main__":
    main()
