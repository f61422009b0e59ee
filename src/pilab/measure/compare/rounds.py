"""Runs two commands in turn until it is clear which is faster, or that neither is by much."""

import itertools
import random
from collections.abc import Callable
from dataclasses import dataclass

from pilab.base.progress import OnStep, Step, unwatched
from pilab.measure.compare.runs import TimedRun
from pilab.measure.compare.statistics import Speedup, paired_speedup

RISK = 0.01  # of an interval that misses the truth, and so of a false verdict
# Every look at the data is a new chance to be fooled, so the looks are few and share the risk.
LOOKS = (10, 18, 36, 80, 200)
FEWEST_RUNS = 3
MOST_RUNS = 1000
BUDGET_SECONDS = 120
CHEAP_SECONDS = 2  # until this much is spent, a narrower interval is worth more runs
SMALL = 1.10  # a difference that the run should see, or else rule out


@dataclass(frozen=True)
class Comparison:
    """The timed runs of A and B, and how much faster B is."""

    a: list[TimedRun]
    b: list[TimedRun]
    speedup: Speedup


def compare(
    run_a: Callable[[], TimedRun],
    run_b: Callable[[], TimedRun],
    runs: int | None = None,
    budget: float = BUDGET_SECONDS,
    progress: OnStep = unwatched,
    fewest: int = LOOKS[0],
) -> Comparison:
    """Time `runs` pairs, or as many as needed. The budget stops it, but not before `fewest`."""
    looks = (runs,) if runs else LOOKS
    a: list[TimedRun] = []
    b: list[TimedRun] = []
    for pairs in itertools.count(1):
        progress(Step("Timing pairs of runs", pairs - 1, min(n for n in looks if n >= pairs)))
        # A coin says who goes first. In a fixed AB, BA, one slow spell over BB would count twice.
        for done, run in random.sample([(a, run_a), (b, run_b)], 2):
            done.append(run())
        spent = sum(times(a + b))
        last = pairs == looks[-1] or (spent > budget and pairs >= fewest)
        if last or pairs in looks:
            speedup = paired_speedup(times(a), times(b), RISK / len(looks))
            if last or _settled(speedup, spent):
                break
    return Comparison(a, b, speedup)


def times(runs: list[TimedRun]) -> list[float]:
    return [run.seconds for run in runs]


def rules_out_small(speedup: Speedup) -> bool:
    return speedup.low > 1 / SMALL and speedup.high < SMALL


def _settled(speedup: Speedup, spent: float) -> bool:
    if spent < CHEAP_SECONDS:
        return speedup.high / speedup.low < SMALL
    return speedup.verdict != "no clear difference" or rules_out_small(speedup)
