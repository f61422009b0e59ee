"""Counts the rounds in which a node lags, and tries each node as the slowest."""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    lags = dict.fromkeys(times, 0)
    rounds = len(next(iter(times.values())))
    for index in range(rounds):
        typical = statistics.median(each[index] for each in times.values())
        for name in times:
            lags[name] += times[name][index] > 1.12 * typical
    return {name for name in times if lags[name] > rounds / 2}


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    groups = [[name for name in seconds if seconds[name] <= limit] for limit in seconds.values()]
    return max(groups, key=lambda group: len(group) / max(seconds[name] for name in group))
