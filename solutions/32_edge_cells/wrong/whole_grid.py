"""Looks at every cell: test_the_survey_does_not_look_at_every_cell"""

import math

import numpy as np


def survey(side: int) -> tuple[int, np.ndarray, np.ndarray]:
    """How many cells are wholly inside; the columns of the crossed cells; and their rows."""
    column, row = np.indices((side, side))
    inside = (column + 1) ** 2 + (row + 1) ** 2 <= side**2
    crossed = (column**2 + row**2 < side**2) & ~inside
    return int(inside.sum()), column[crossed], row[crossed]


def estimate(samples: int, seed: int) -> float:
    """Count the inside cells as hits, and throw one dart in each crossed cell."""
    side = samples // 2  # the edge crosses just under 2 * side cells
    inside, columns, rows = survey(side)
    across, up = np.random.default_rng(seed).random((2, len(columns)))
    hits = int(np.count_nonzero((columns + across) ** 2 + (rows + up) ** 2 <= side**2))
    return 4 * (inside + hits) / side**2


if __name__ == "__main__":
    print(f"pi is about {estimate(30_000, seed=1)}")
