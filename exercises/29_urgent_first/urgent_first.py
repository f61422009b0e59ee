"""Decide when each job starts, given a fixed number of slots."""

Job = tuple[int, int, bool]  # the minute that it arrives, the minutes that it takes, urgent or not


def start_times(jobs: list[Job], slots: int) -> list[int]:
    """The minute at which each job starts, in the order of `jobs`."""
    free_at = [0] * slots  # the minute at which each slot is next free
    starts = []
    # TODO: this takes the jobs in the order of the list, urgent or not.
    for arrives, minutes, _urgent in jobs:
        slot = free_at.index(min(free_at))
        starts.append(max(free_at[slot], arrives))
        free_at[slot] = starts[-1] + minutes
    return starts


if __name__ == "__main__":
    jobs = [(0, 6, False), (0, 4, False), (0, 5, False), (1, 2, True), (9, 1, True)]
    for (arrives, minutes, urgent), start in zip(jobs, start_times(jobs, 2), strict=True):
        bar = " " * arrives + "." * (start - arrives) + ("U" if urgent else "#") * minutes
        print(f"|{bar:20}| waited {start - arrives}")
