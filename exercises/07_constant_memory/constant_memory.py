"""Count the hits and find the best dart, however many darts there are."""

import tracemalloc
from collections.abc import Callable

import numpy as np


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    # TODO: ask for the darts a block at a time
    x, y = throw(samples)
    squares = x * x + y * y
    return int(np.count_nonzero(squares <= 1)), float(np.sqrt(squares.min()))


if __name__ == "__main__":
    generator = np.random.default_rng(7)

    def throw(count: int) -> tuple[np.ndarray, np.ndarray]:
        """The x and y of the next `count` darts."""
        darts = generator.random((count, 2))
        return darts[:, 0], darts[:, 1]

    tracemalloc.start()
    hits, nearest = survey(throw, 3_141_592)
    peak = tracemalloc.get_traced_memory()[1]
    print(f"{hits} hits, nearest {nearest:.6f}, peak memory {peak / 1e6:.1f} MB")
