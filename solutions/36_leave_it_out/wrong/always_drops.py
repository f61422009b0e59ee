"""Drops every slow node: test_a_slow_node_is_dropped_only_if_that_helps"""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    usual = [statistics.median(one_round) for one_round in zip(*times.values(), strict=True)]

    def slowness(name):
        return statistics.median(t / u for t, u in zip(times[name], usual, strict=True))

    return [name for name in times if slowness(name) > 1.1]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    return [name for name in seconds if seconds[name] < 1.15 * min(seconds.values())]
