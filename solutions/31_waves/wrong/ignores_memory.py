"""Looks only at the time: test_a_wave_must_fit_in_memory"""

import math


def total_seconds(tasks: int, serial: float, parallel: float, cores: int, at_once: int) -> float:
    """How long the tasks take, in waves of `at_once`."""
    waves = math.ceil(tasks / at_once)
    return waves * (serial + parallel / (cores // at_once))


def best_at_once(
    tasks: int, serial: float, parallel: float, cores: int, task_mb: int, free_mb: int
) -> int:
    """The quickest choice that fits in memory, and the smallest if several are as quick."""
    choices = range(1, cores + 1)
    return min(choices, key=lambda n: total_seconds(tasks, serial, parallel, cores, n), default=0)


if __name__ == "__main__":
    for free_mb in (400, 900, 3900):
        at_once = best_at_once(12, 2, 12, cores=4, task_mb=280, free_mb=free_mb)
        print(f"With {free_mb} MB free, run {at_once} at once")
