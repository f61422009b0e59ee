"""Estimate pi with darts only in the cells that the circle's edge crosses."""

import math

import numpy as np


def survey(side: int) -> tuple[int, np.ndarray, np.ndarray]:
    """How many cells are wholly inside; the columns of the crossed cells; and their rows."""
    return 0, np.array([]), np.array([])  # TODO: work along the columns


def estimate(samples: int, seed: int) -> float:
    """Count the inside cells as hits, and throw one dart in each crossed cell."""
    side = samples // 2  # the edge crosses just under 2 * side cells
    inside, columns, rows = survey(side)
    return None  # TODO: throw the darts, and calculate the estimate


if __name__ == "__main__":
    print(f"pi is about {estimate(30_000, seed=1)}")
