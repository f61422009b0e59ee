"""Pools the rounds: test_rounds_that_are_slow_for_everyone_mislead_nobody"""

import statistics


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""
    medians = {name: statistics.median(each) for name, each in times.items()}
    return [name for name in times if medians[name] > 1.1 * statistics.median(medians.values())]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    ranked = sorted(seconds, key=seconds.get)
    choices = [ranked[:count] for count in range(1, len(ranked) + 1)]
    return min(choices, key=lambda names: seconds[names[-1]] / len(names))
