"""Keeps the first draft: test_the_baseline_is_what_users_run_today"""

import statistics
import time

import numpy as np


def benchmark(versions, make_darts, clock):
    """The speed-up that our users would get from the proposed version."""
    old, new = versions["first draft"], versions["proposed"]
    x, y = make_darts(1_000_000)
    if old(x, y) != new(x, y):  # this warms them up, too
        raise ValueError("the two versions disagree")

    def seconds(version):
        started = clock()
        version(x, y)
        return clock() - started

    return statistics.median(seconds(old) / seconds(new) for _ in range(9))
