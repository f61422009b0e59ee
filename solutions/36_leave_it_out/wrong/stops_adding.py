"""Stops when one more node does not help: test_many_other_clusters"""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    usual = [statistics.median(one_round) for one_round in zip(*times.values(), strict=True)]

    def slowness(name):
        return statistics.median(t / u for t, u in zip(times[name], usual, strict=True))

    return [name for name in times if slowness(name) > 1.1]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    ranked = sorted(seconds, key=seconds.get)
    n = 1
    while n < len(ranked) and seconds[ranked[n]] / (n + 1) < seconds[ranked[n - 1]] / n:
        n += 1
    return ranked[:n]
