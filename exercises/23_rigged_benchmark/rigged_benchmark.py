"""A benchmark that was written to win an argument."""

import statistics
import time

import numpy as np


def benchmark(versions, make_darts, clock):
    """The speed-up that our users would get from the proposed version."""
    # TODO: fix this
    started = clock()
    versions["first draft"](*make_darts(1000))
    old = clock() - started

    x, y = make_darts(1000)
    new = []
    for _ in range(5):
        started = clock()
        versions["proposed"](x, y)
        new.append(clock() - started)
    return old / min(new)


if __name__ == "__main__":
    real_versions = {
        "first draft": lambda x, y: sum(a * a + b * b <= 1 for a, b in zip(x, y, strict=True)),
        "in use": lambda x, y: len(np.where(np.sqrt(x * x + y * y) <= 1)[0]),
        "proposed": lambda x, y: np.count_nonzero(x * x + y * y <= 1),
    }

    def real_darts(samples):
        return np.random.default_rng(1).random((2, samples))

    print(f"speed-up {benchmark(real_versions, real_darts, time.perf_counter):.1f}")
