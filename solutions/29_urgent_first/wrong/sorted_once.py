"""Sees the future: test_an_urgent_job_passes_those_waiting_but_not_those_running"""

Job = tuple[int, int, bool]  # the minute that it arrives, the minutes that it takes, urgent or not


def start_times(jobs: list[Job], slots: int) -> list[int]:
    """The minute at which each job starts, in the order of `jobs`."""
    free_at = [0] * slots  # the minute at which each slot is next free
    starts = [0] * len(jobs)
    for number in sorted(range(len(jobs)), key=lambda number: not jobs[number][2]):
        slot = free_at.index(min(free_at))
        starts[number] = max(free_at[slot], jobs[number][0])
        free_at[slot] = starts[number] + jobs[number][1]
    return starts
