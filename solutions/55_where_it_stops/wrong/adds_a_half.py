"""Rounds up by adding a half: test_a_middle_strip_sends_two_rows"""

import math


def step_seconds(n, down, across, cell, latency, bandwidth):
    high, wide = round(n / down + 0.5), round(n / across + 0.5)
    sides = [wide] * min(down - 1, 2) + [high] * min(across - 1, 2)
    return high * wide * cell + sum(latency + 8 * side / bandwidth for side in sides)


def fastest_grid(n, ranks, cell, latency, bandwidth):
    grids = [(d, a) for a in range(1, math.isqrt(ranks) + 1) for d in range(a, ranks // a + 1)]
    return min(grids, key=lambda grid: step_seconds(n, *grid, cell, latency, bandwidth))
