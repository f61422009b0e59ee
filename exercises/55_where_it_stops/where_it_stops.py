"""Forecast the time of a step, and choose the grid of ranks."""

import math


def step_seconds(
    n: int, down: int, across: int, cell: float, latency: float, bandwidth: float
) -> float:
    """The busiest rank's time for one step: its cells, then its messages."""
    # TODO
    raise NotImplementedError


def fastest_grid(
    n: int, ranks: int, cell: float, latency: float, bandwidth: float
) -> tuple[int, int]:
    """The (down, across) with the shortest step, on that many ranks or fewer."""
    # TODO
    raise NotImplementedError


if __name__ == "__main__":
    costs = (1e-8, 2e-4, 1.2e7)  # seconds per cell, seconds per message, bytes per second
    for n in (100, 200, 300, 1000, 10_000):
        grid = fastest_grid(n, 64, *costs)
        speed_up = step_seconds(n, 1, 1, *costs) / step_seconds(n, *grid, *costs)
        print(f"N = {n}: {grid}, speed-up {speed_up:.1f}")
