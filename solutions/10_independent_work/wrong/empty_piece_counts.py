"""Gives an empty piece the weight of a step: test_many_other_pieces_and_empty_ones"""

import math


def depth(hour: float) -> float:
    """The depth of the water in metres, as the tide comes and goes."""
    return 5 + 2 * math.sin(hour / 1.98) + 0.6 * math.sin(hour / 1.91)


def serial_mean(steps: int) -> float:
    """The loop to break up: each step needs `hour` and `mean` from the step before."""
    hour, mean = 6.0, 0.0
    for step in range(steps):
        mean += (depth(hour) - mean) / (step + 1)  # the mean of the depths so far
        hour += 0.25
    return mean


def piece(start: int, stop: int) -> tuple[float, int]:
    return sum(depth(6 + step / 4) for step in range(start, stop)), max(stop - start, 1)


def combine(summaries: list) -> float:
    return sum(total for total, _ in summaries) / sum(steps for _, steps in summaries)
