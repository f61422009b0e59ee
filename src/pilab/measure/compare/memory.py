"""The peak memory of a command's processes together, taken in runs that are not timed."""

import statistics

from pilab.measure.compare.counters import FLOORS
from pilab.measure.compare.runs import TimedCommand

WATCHED_RUNS = 3
SHORT_SECONDS = 5


def warm_up(command: TimedCommand) -> float:
    """Run it untimed. Returns the most bytes that its processes held at once.

    That is 0 if one of them held nearly as much alone: the kernel counts that exactly in each run.
    """
    peaks: list[int] = []
    while len(peaks) < WATCHED_RUNS:
        samples = [0]
        run = command.run(samples)
        peaks.append(max(samples) if max(samples) > run.peak_bytes + FLOORS["peak_bytes"] else 0)
        if not peaks[0] or run.seconds > SHORT_SECONDS:
            break
    return statistics.median(peaks)
