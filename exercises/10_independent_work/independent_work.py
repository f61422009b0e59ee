"""Find the mean depth of a harbour, in pieces that could run on different cores."""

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


def piece(start: int, stop: int) -> object:
    """A small summary of the steps in range(start, stop), made with no help from the others."""
    return None  # TODO: calculate a summary


def combine(summaries: list) -> float:
    """The mean depth over all of the pieces, whose summaries come in any order."""
    return None  # TODO: combine the summaries


if __name__ == "__main__":
    print("in one loop:", serial_mean(100))
    print("in pieces:  ", combine([piece(70, 100), piece(0, 10), piece(10, 70)]))
