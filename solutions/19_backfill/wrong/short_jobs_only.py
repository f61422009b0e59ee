"""Forgets the spare cores: test_a_long_job_may_use_cores_that_the_first_will_not_need"""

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
    return cores <= free and minutes <= earliest_start(free, running, first_cores)
