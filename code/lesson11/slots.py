"""Run jobs as they arrive, but never more than three at once. Sleep stands in for the work."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from queue import PriorityQueue
from typing import NamedTuple

from timeline import Span, save

SLOTS = 3


class Job(NamedTuple):
    arrives: float
    seconds: float
    urgent: bool


ROUTINE = [Job(0, seconds, False) for seconds in [0.3, 0.2, 0.4, 0.3, 0.2, 0.3, 0.2, 0.2, 0.3]]
JOBS = [*ROUTINE, Job(0.1, 0.15, True), Job(0.25, 0.15, True)]
STOP = (2, 0)  # sorts after every job

waiting: PriorityQueue[tuple[int, int]] = PriorityQueue()  # get() gives the smallest item


def submit(urgent_first: bool, zero: float) -> None:
    """Put each job's priority and number in the queue when it arrives."""
    for number, job in enumerate(JOBS):
        time.sleep(max(0, zero + job.arrives - time.perf_counter()))
        priority = 0 if urgent_first and job.urgent else 1
        waiting.put((priority, number))
    for _ in range(SLOTS):
        waiting.put(STOP)


def slot(zero: float) -> list[tuple[Job, Span]]:
    """Run whichever job is at the head of the queue, again and again."""
    done = []
    while (item := waiting.get()) != STOP:
        job, start = JOBS[item[1]], time.perf_counter() - zero
        time.sleep(job.seconds)
        done.append((job, (start, time.perf_counter() - zero, "urgent" if job.urgent else "")))
    return done


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("order", choices=["in_turn", "urgent_first"])
    order = parser.parse_args().order
    zero = time.perf_counter()
    with ThreadPoolExecutor(SLOTS + 1) as pool:  # threads: calls that run side by side
        pool.submit(submit, order == "urgent_first", zero)
        rows = list(pool.map(slot, [zero] * SLOTS))
    done = [each for row in rows for each in row]
    for kind, urgent in [("urgent", True), ("routine", False)]:
        waits = [start - job.arrives for job, (start, _, _) in done if job.urgent == urgent]
        print(f"{kind} jobs waited up to {max(waits):.2f} s")
    print(f"{order}: finished in {max(end for _, (_, end, _) in done):.2f} s")
    save(order, {f"slot {n}": [span for _, span in row] for n, row in enumerate(rows, start=1)})


if __name__ == "__main__":
    main()
