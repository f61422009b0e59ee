"""How many tasks should run at once?"""

import math


def total_seconds(tasks: int, serial: float, parallel: float, cores: int, at_once: int) -> float:
    """How long the tasks take, in waves of `at_once`."""
    seconds = 0
    for _ in range(0, tasks, at_once):
        seconds += serial + parallel / math.floor(cores / at_once)
    return seconds


def best_at_once(
    tasks: int, serial: float, parallel: float, cores: int, task_mb: int, free_mb: int
) -> int:
    """The quickest choice that fits in memory, and the smallest if several are as quick."""
    best, least = 0, math.inf
    for at_once in range(1, min(tasks, cores) + 1):
        seconds = total_seconds(tasks, serial, parallel, cores, at_once)
        if at_once * task_mb <= free_mb and seconds < least:
            best, least = at_once, seconds
    return best


if __name__ == "__main__":
    for free_mb in (400, 900, 3900):
        at_once = best_at_once(12, 2, 12, cores=4, task_mb=280, free_mb=free_mb)
        print(f"With {free_mb} MB free, run {at_once} at once")
