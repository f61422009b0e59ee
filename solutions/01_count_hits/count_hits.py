"""Turn darts into an estimate of pi."""

import numpy as np


def count_hits(x: np.ndarray, y: np.ndarray) -> int:
    """How many of the darts are at most 1 away from (0, 0)."""
    return int(np.count_nonzero(x * x + y * y <= 1))


def estimate_pi(hits: int, samples: int) -> float:
    """The estimate of pi when `hits` of `samples` darts hit."""
    return 4 * hits / samples


if __name__ == "__main__":
    x, y = np.random.default_rng(1).random((2, 100_000))  # two rows of numbers
    hits = count_hits(x, y)
    print(f"{hits} hits, so pi is about {estimate_pi(hits, len(x))}")
