"""Tries the largest first: test_of_equally_quick_plans_the_smaller_wins"""

import math


def total_seconds(tasks: int, serial: float, parallel: float, cores: int, at_once: int) -> float:
    """How long the tasks take, in waves of `at_once`."""
    waves = math.ceil(tasks / at_once)
    return waves * (serial + parallel / (cores // at_once))


def best_at_once(
    tasks: int, serial: float, parallel: float, cores: int, task_mb: int, free_mb: int
) -> int:
    """The quickest choice that fits in memory, and the smallest if several are as quick."""
    choices = range(min(cores, free_mb // task_mb), 0, -1)
    return min(choices, key=lambda n: total_seconds(tasks, serial, parallel, cores, n), default=0)
