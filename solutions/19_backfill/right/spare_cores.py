"""Counts the spare cores."""

Running = list[tuple[int, int]]  # (cores, minutes left) for each job


def earliest_start(free: int, running: Running, cores: int) -> int:
    """The minutes until this many cores are free."""
    times = [0] + [ends for _, ends in running]
    return min(t for t in times if free + sum(n for n, ends in running if ends <= t) >= cores)


def may_jump(free: int, running: Running, first_cores: int, cores: int, minutes: int) -> bool:
    """Can a job of this size start now, and leave the first job's start where it is?"""
    start = earliest_start(free, running, first_cores)
    spare = free + sum(n for n, ends in running if ends <= start) - first_cores
    return cores <= free and (minutes <= start or cores <= spare)
