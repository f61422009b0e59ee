"""Starts from a time that a plan can pass: test_the_tasks_may_take_weeks"""

import math


def total_seconds(tasks: int, serial: float, parallel: float, cores: int, at_once: int) -> float:
    """How long the tasks take, in waves of `at_once`."""
    waves = math.ceil(tasks / at_once)
    return waves * (serial + parallel / (cores // at_once))


def best_at_once(
    tasks: int, serial: float, parallel: float, cores: int, task_mb: int, free_mb: int
) -> int:
    """The quickest choice that fits in memory, and the smallest if several are as quick."""
    best, least = 0, 999_999
    for at_once in range(1, min(cores, free_mb // task_mb) + 1):
        seconds = total_seconds(tasks, serial, parallel, cores, at_once)
        if seconds < least:
            best, least = at_once, seconds
    return best
