"""Ratios of times, with intervals that rest on ranks: a few wild runs cannot move them far."""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

SpeedVerdict = Literal["faster", "slower", "no clear difference"]

EXACT_UP_TO = 50  # pairs; beyond it the normal curve is close, and errs on the wide side
RANKED_RUNS = 8  # with 7, even a clean sweep is luck more than 1 time in 100
# Student's t for a 99% interval, by the number of runs.
_STUDENT = {3: 9.925, 4: 5.841, 5: 4.604, 6: 4.032, 7: 3.707, 8: 3.499, 9: 3.355}


@dataclass(frozen=True)
class Speedup:
    """A's time over B's, and the interval that should hold the true ratio."""

    estimate: float
    low: float
    high: float

    @property
    def detectable(self) -> float:
        """The change, as a share, that would move an interval this wide clear of 1.00."""
        return self.high / self.low - 1

    @property
    def verdict(self) -> SpeedVerdict:
        """Judge B against A. The interval must be clear of 1.00 as it is printed."""
        if round(self.low, 2) > 1:
            return "faster"
        return "slower" if round(self.high, 2) < 1 else "no clear difference"


def paired_speedup(a: Sequence[float], b: Sequence[float], risk: float) -> Speedup:
    """Hodges and Lehmann's estimate from each pair's ratio, with Wilcoxon's signed-rank interval.

    `risk` is the chance that the interval misses the true ratio.
    """
    logs = [math.log(x / y) for x, y in zip(a, b, strict=True)]
    if (cut := signed_rank_cut(len(logs), risk)) < 0:
        error = statistics.stdev(logs) / math.sqrt(len(logs))
        return _rough(logs, error, len(logs))
    means = [(x + y) / 2 for x, y in itertools.combinations_with_replacement(logs, 2)]
    return _trimmed(means, cut)


def unpaired_speedup(a: Sequence[float], b: Sequence[float], risk: float) -> Speedup:
    """Estimate the ratio for runs made at different times, with Mann and Whitney's interval."""
    logs = [math.log(x / y) for x in a for y in b]
    if (fewest := min(len(a), len(b))) < RANKED_RUNS:
        variance = sum(statistics.variance(map(math.log, each)) / len(each) for each in (a, b))
        return _rough(logs, math.sqrt(variance), fewest)
    deviation = math.sqrt(len(logs) * (len(a) + len(b) + 1) / 12)
    return _trimmed(logs, _normal_cut(len(logs) / 2, deviation, risk))


def _rough(logs: list[float], error: float, runs: int) -> Speedup:
    """Ranks say too little of so few runs: assume a bell curve, and span every ratio seen too."""
    if runs not in _STUDENT:
        raise ValueError("too few runs for an interval at this risk")
    middle, margin = statistics.fmean(logs), _STUDENT[runs] * error
    bounds = min(middle - margin, *logs), max(middle + margin, *logs)
    return Speedup(*map(math.exp, (statistics.median(logs), *bounds)))


def sweep_odds(pairs: int) -> int:
    """By luck alone, one of two equal commands wins every pair 1 time in this many."""
    return int(2 ** (pairs - 1))


def signed_rank_cut(pairs: int, risk: float) -> int:
    """The largest sum of ranks that chance stays at or under with probability risk / 2 or less."""
    if pairs > EXACT_UP_TO:
        mean = pairs * (pairs + 1) / 4
        return _normal_cut(mean, math.sqrt(mean * (2 * pairs + 1) / 6), risk)
    ways = [1]  # ways[total]: the subsets of the ranks so far that add up to total
    for rank in range(1, pairs + 1):
        ways = [x + y for x, y in zip(ways + [0] * rank, [0] * rank + ways, strict=True)]
    return sum(count <= risk / 2 * 2**pairs for count in itertools.accumulate(ways)) - 1


def _normal_cut(mean: float, deviation: float, risk: float) -> int:
    return math.floor(statistics.NormalDist(mean, deviation).inv_cdf(risk / 2) - 0.5)


def _trimmed(logs: list[float], cut: int) -> Speedup:
    if cut < 0:
        raise ValueError("too few runs for an interval at this risk")
    logs.sort()
    return Speedup(*map(math.exp, (statistics.median(logs), logs[cut], logs[-1 - cut])))


def middle_half(values: Sequence[float]) -> tuple[float, float]:
    """The lower and upper quartiles."""
    low, _, high = statistics.quantiles(values, method="inclusive")
    return low, high
