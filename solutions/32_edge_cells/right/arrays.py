"""Estimate pi with darts only in the cells that the circle's edge crosses."""

import numpy as np


def survey(side: int) -> tuple[int, np.ndarray, np.ndarray]:
    """How many cells are wholly inside; the columns of the crossed cells; and their rows."""
    heights = np.sqrt(side**2 - np.arange(side + 1.0) ** 2)
    full, touched = np.floor(heights[1:]).astype(np.int64), np.ceil(heights[:-1]).astype(np.int64)
    counts = touched - full
    columns = np.repeat(np.arange(side), counts)
    rows = np.arange(len(columns)) + np.repeat(touched - np.cumsum(counts), counts)
    return full.sum(), columns, rows


def estimate(samples: int, seed: int) -> float:
    """Count the inside cells as hits, and throw one dart in each crossed cell."""
    side = samples // 2  # the edge crosses just under 2 * side cells
    inside, columns, rows = survey(side)
    generator = np.random.default_rng(seed)
    x, y = generator.uniform(columns, columns + 1), generator.uniform(rows, rows + 1)
    return 4 * (inside + np.sum(np.hypot(x, y) < side)) / side**2


if __name__ == "__main__":
    print(f"pi is about {estimate(30_000, seed=1)}")
