"""Decide whether a small job may start ahead of a large one that is waiting."""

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
    if cores > free:
        return False
    promised = earliest_start(free, running, first_cores)
    return earliest_start(free - cores, [*running, (cores, minutes)], first_cores) == promised


if __name__ == "__main__":
    running = [(4, 10), (6, 3)]
    print("The first job starts in", earliest_start(2, running, 8), "minutes")
    for minutes in (3, 4):
        print(f"2 cores for {minutes} minutes may jump:", may_jump(2, running, 8, 2, minutes))
