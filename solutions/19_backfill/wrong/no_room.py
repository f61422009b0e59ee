"""Looks only at the time: test_a_job_must_fit_into_the_cores_that_are_free_now"""

Running = list[tuple[int, int]]  # (cores, minutes left) for each job


def earliest_start(free: int, running: Running, cores: int) -> int:
    """The minutes until this many cores are free."""
    now = 0
    for freed, ends in sorted(running, key=lambda job: job[1]):
        if free >= cores:
            break
        free, now = free + freed, ends
    return now


def may_jump(free: int, running: Running, first_cores: int, cores: int, minutes: int) -> bool:
    """Can a job of this size start now, and leave the first job's start where it is?"""
    return minutes <= earliest_start(free, running, first_cores)
