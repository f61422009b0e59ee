"""Ignores who came first: test_equals_go_in_order_of_arrival_then_of_the_list"""

Job = tuple[int, int, bool]  # the minute that it arrives, the minutes that it takes, urgent or not


def start_times(jobs: list[Job], slots: int) -> list[int]:
    """The minute at which each job starts, in the order of `jobs`."""
    free_at = [0] * slots  # the minute at which each slot is next free
    starts = [0] * len(jobs)
    left = list(range(len(jobs)))
    now = 0
    while left:
        # Move on to the first minute with both a free slot and a job for it. Only then choose.
        slot = free_at.index(min(free_at))
        now = max(now, free_at[slot], min(jobs[number][0] for number in left))
        waiting = [number for number in left if jobs[number][0] <= now]
        chosen = min(waiting, key=lambda number: (not jobs[number][2], number))
        left.remove(chosen)
        starts[chosen] = now
        free_at[slot] = now + jobs[chosen][1]
    return starts
