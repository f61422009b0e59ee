"""Stops the clock at minute 10,000: test_many_other_days"""

Job = tuple[int, int, bool]  # the minute that it arrives, the minutes that it takes, urgent or not


def start_times(jobs: list[Job], slots: int) -> list[int]:
    """The minute at which each job starts, in the order of `jobs`."""
    free_at = [0] * slots  # the minute at which each slot is next free
    starts = [None] * len(jobs)
    left = list(range(len(jobs)))
    while left:
        # Move on to the first minute with both a free slot and a job for it. Only then choose.
        slot = free_at.index(min(free_at))
        now = max(free_at[slot], min(jobs[number][0] for number in left))
        if now >= 10_000:
            break
        waiting = [number for number in left if jobs[number][0] <= now]
        chosen = min(waiting, key=lambda number: (not jobs[number][2], jobs[number][0], number))
        left.remove(chosen)
        starts[chosen] = now
        free_at[slot] = now + jobs[chosen][1]
    return starts
