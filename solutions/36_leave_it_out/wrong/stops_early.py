"""Stops when one drop does not help: test_the_best_choice_may_drop_several_nodes"""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    usual = [statistics.median(one_round) for one_round in zip(*times.values(), strict=True)]

    def slowness(name):
        return statistics.median(t / u for t, u in zip(times[name], usual, strict=True))

    return [name for name in times if slowness(name) > 1.1]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    names = sorted(seconds, key=seconds.get)
    while names[1:] and seconds[names[-2]] / (len(names) - 1) < seconds[names[-1]] / len(names):
        names.pop()
    return names
