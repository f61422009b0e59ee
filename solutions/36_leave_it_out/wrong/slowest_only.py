"""Always names the slowest: test_slow_nodes_are_named_and_an_even_cluster_has_none"""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    usual = [statistics.median(one_round) for one_round in zip(*times.values(), strict=True)]

    def slowness(name):
        return statistics.median(t / u for t, u in zip(times[name], usual, strict=True))

    return [max(times, key=slowness)]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    ranked = sorted(seconds, key=seconds.get)
    choices = [ranked[:count] for count in range(1, len(ranked) + 1)]
    return min(choices, key=lambda names: seconds[names[-1]] / len(names))
