"""Forecast the time of a step, and choose the grid of ranks."""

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
    grids = [
        (down, across) for down in range(1, ranks + 1) for across in range(1, ranks // down + 1)
    ]
    return min(grids, key=lambda grid: step_seconds(n, *grid, cell, latency, bandwidth))


if __name__ == "__main__":
    costs = (1e-8, 2e-4, 1.2e7)  # seconds per cell, seconds per message, bytes per second
    for n in (100, 200, 300, 1000, 10_000):
        grid = fastest_grid(n, 64, *costs)
        speed_up = step_seconds(n, 1, 1, *costs) / step_seconds(n, *grid, *costs)
        print(f"N = {n}: {grid}, speed-up {speed_up:.1f}")
