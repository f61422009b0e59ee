"""A benchmark that could lose the argument."""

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

    return statistics.median(seconds(old) / seconds(new) for _ in range(9))


if __name__ == "__main__":
    real_versions = {
        "first draft": lambda x, y: sum(a * a + b * b <= 1 for a, b in zip(x, y, strict=True)),
        "in use": lambda x, y: len(np.where(np.sqrt(x * x + y * y) <= 1)[0]),
        "proposed": lambda x, y: np.count_nonzero(x * x + y * y <= 1),
    }

    def real_darts(samples):
        return np.random.default_rng(1).random((2, samples))

    print(f"speed-up {benchmark(real_versions, real_darts, time.perf_counter):.1f}")
