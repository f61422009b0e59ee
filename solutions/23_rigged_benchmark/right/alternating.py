"""Swaps the order in each round, and compares medians."""

import statistics


def benchmark(versions, make_darts, clock):
    """The speed-up that our users would get from the proposed version."""
    old, new = versions["in use"], versions["proposed"]
    x, y = make_darts(1_000_000)
    if old(x, y) != new(x, y):  # this warms them up, too
        raise ValueError("the two versions disagree")

    def seconds(version):
        started = clock()
        version(x, y)
        return clock() - started

    times = {old: [], new: []}
    for version in [old, new, new, old] * 3:
        times[version].append(seconds(version))
    return statistics.median(times[old]) / statistics.median(times[new])
