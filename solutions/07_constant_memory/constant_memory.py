"""Count the hits and find the best dart, however many darts there are."""

import tracemalloc
from collections.abc import Callable

import numpy as np

BLOCK = 100_000


def survey(throw: Callable, samples: int) -> tuple[int, float]:
    """The hits among `samples` darts, and the distance of the dart nearest to (0, 0)."""
    hits, least_square = 0, np.inf  # all that is kept from one block to the next
    for start in range(0, samples, BLOCK):
        x, y = throw(min(BLOCK, samples - start))
        squares = x * x + y * y
        hits += int(np.count_nonzero(squares <= 1))
        least_square = min(least_square, squares.min())
    return hits, float(np.sqrt(least_square))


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
