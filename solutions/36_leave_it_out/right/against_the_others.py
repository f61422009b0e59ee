"""Compares a node with the others, and with the limit just as the task gives it."""

import numpy as np


def slow_nodes(times):
    """The names of the nodes that are consistently slow. times[name] has one time per round."""

    def slowness(name):
        others = [row for other, row in times.items() if other != name]
        return np.median(np.array(times[name]) / np.median(others, axis=0))

    return [name for name in times if slowness(name) >= 1.15]


def nodes_to_use(seconds):
    """The names that finish an equally shared job soonest. seconds[name] is its time alone."""
    ranked = sorted(seconds, key=seconds.get)
    choices = [ranked[:count] for count in range(1, len(ranked) + 1)]
    return min(choices, key=lambda names: seconds[names[-1]] / len(names))
