"""Steps the clock, and keeps the waiting jobs in a heap."""

import heapq

Job = tuple[int, int, bool]  # the minute that it arrives, the minutes that it takes, urgent or not


def start_times(jobs: list[Job], slots: int) -> list[int]:
    """The minute at which each job starts, in the order of `jobs`."""
    free_at = [0] * slots  # the minute at which each slot is next free
    starts, waiting, now = {}, [], 0
    while len(starts) < len(jobs):
        for number, (arrives, _, urgent) in enumerate(jobs):
            if arrives == now:
                heapq.heappush(waiting, (not urgent, arrives, number))
        for slot in range(slots):
            if waiting and free_at[slot] <= now:
                number = heapq.heappop(waiting)[2]
                starts[number], free_at[slot] = now, now + jobs[number][1]
        now += 1
    return [starts[number] for number in range(len(jobs))]
