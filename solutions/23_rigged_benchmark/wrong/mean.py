"""Takes a mean: test_one_run_that_is_delayed_changes_nothing"""

import statistics
import time

import numpy as np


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

    return statistics.mean(seconds(old) / seconds(new) for _ in range(9))
