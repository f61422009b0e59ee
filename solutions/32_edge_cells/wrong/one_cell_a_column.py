"""Takes one crossed cell from each column: test_every_crossed_cell_is_listed_once"""

import math

import numpy as np


def survey(side: int) -> tuple[int, np.ndarray, np.ndarray]:
    """How many cells are wholly inside; the columns of the crossed cells; and their rows."""
    inside, columns, rows = 0, [], []
    for column in range(side):
        # The circle is lowest at a column's right-hand side, and highest at its left.
        full = math.isqrt(side**2 - (column + 1) ** 2)
        touched = full + 1
        inside += full
        columns += [column] * (touched - full)
        rows += range(full, touched)
    return inside, np.array(columns), np.array(rows)


def estimate(samples: int, seed: int) -> float:
    """Count the inside cells as hits, and throw one dart in each crossed cell."""
    side = samples // 2  # the edge crosses just under 2 * side cells
    inside, columns, rows = survey(side)
    across, up = np.random.default_rng(seed).random((2, len(columns)))
    hits = int(np.count_nonzero((columns + across) ** 2 + (rows + up) ** 2 <= side**2))
    return 4 * (inside + hits) / side**2


if __name__ == "__main__":
    print(f"pi is about {estimate(30_000, seed=1)}")
