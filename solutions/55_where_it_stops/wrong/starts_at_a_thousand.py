"""Starts the best time at a number that a step can exceed: test_many_other_clusters"""

import math


def step_seconds(
    n: int, down: int, across: int, cell: float, latency: float, bandwidth: float
) -> float:
    """The busiest rank's time for one step: its cells, then its messages."""
    height, width = math.ceil(n / down), math.ceil(n / across)
    rows = min(down - 1, 2) * (latency + 8 * width / bandwidth)
    columns = min(across - 1, 2) * (latency + 8 * height / bandwidth)
    return height * width * cell + rows + columns


def fastest_grid(
    n: int, ranks: int, cell: float, latency: float, bandwidth: float
) -> tuple[int, int]:
    """The (down, across) with the shortest step, on that many ranks or fewer."""
    best, least = (1, 1), 1000
    for down in range(1, ranks + 1):
        for across in range(1, ranks // down + 1):
            seconds = step_seconds(n, down, across, cell, latency, bandwidth)
            if seconds < least:
                best, least = (down, across), seconds
    return best
