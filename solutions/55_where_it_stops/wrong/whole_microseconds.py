"""Compares times that are rounded: test_many_other_clusters"""

import math


def step_seconds(n, down, across, cell, latency, bandwidth):
    h, w = -(-n // down), -(-n // across)
    return (
        h * w * cell
        + min(down - 1, 2) * (latency + 8 * w / bandwidth)
        + min(across - 1, 2) * (latency + 8 * h / bandwidth)
    )


def fastest_grid(n, ranks, cell, latency, bandwidth):
    grids = [(d, a) for d in range(1, ranks + 1) for a in range(1, ranks // d + 1)]
    return min(grids, key=lambda g: round(step_seconds(n, *g, cell, latency, bandwidth), 6))
