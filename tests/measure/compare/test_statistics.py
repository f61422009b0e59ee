"""The verdict, on simulated machines whose truth is known."""

import itertools
import math
import random

import pytest

from pilab.measure.compare.rounds import LOOKS, compare
from pilab.measure.compare.runs import TimedRun
from pilab.measure.compare.statistics import (
    Speedup,
    paired_speedup,
    signed_rank_cut,
    unpaired_speedup,
)


@pytest.fixture(autouse=True)
def the_same_coin_tosses():
    random.seed(1)


def wandering(seed):
    """TimedRun times on a machine that drifts by about 30%, jitters, and now and then stalls."""
    generator, drift = random.Random(seed), 0
    while True:
        drift = 0.9 * drift + generator.gauss(0, 0.08)
        stall = 3 if generator.random() < 0.03 else 1
        yield math.exp(drift + generator.gauss(0, 0.06)) * stall


def compared(machine, factor, seconds=1, **options):
    return compare(
        lambda: TimedRun(seconds * next(machine)),
        lambda: TimedRun(seconds * factor * next(machine)),
        **options,
    )


@pytest.mark.parametrize("pairs", [8, 10, 12])
@pytest.mark.parametrize("risk", [0.01, 0.05])
def test_the_cut_is_the_one_found_by_trying_every_sign(pairs, risk):
    sums = [sum(ranks) for ranks in itertools.product(*[(0, r + 1) for r in range(pairs)])]
    cut = signed_rank_cut(pairs, risk)
    chance = [sum(total <= limit for total in sums) / len(sums) for limit in (cut, cut + 1)]
    assert chance[0] <= risk / 2 < chance[1]


@pytest.mark.parametrize("seconds", [0.03, 1])
@pytest.mark.parametrize(("factor", "right"), [(1, "no clear difference"), (1.2, "slower")])
def test_the_verdict_is_right_on_a_wandering_machine(seconds, factor, right):
    found = [compared(wandering(seed), factor, seconds).speedup.verdict for seed in range(200)]
    assert found.count(right) >= 196


def test_the_interval_holds_the_true_ratio_though_the_run_stops_when_it_likes():
    found = [compared(wandering(seed), 1.1).speedup for seed in range(200)]
    assert sum(each.low <= 1 / 1.1 <= each.high for each in found) >= 196


@pytest.mark.parametrize(
    "machine",
    [
        itertools.cycle([1, 1.5]),
        itertools.cycle([1, 1.5, 1.5, 1]),
        (1.02**run for run in itertools.count()),
    ],
    ids=["every second run is slow", "two runs in four are slow", "it slows steadily"],
)
def test_a_regular_disturbance_favours_neither(machine):
    assert compared(machine, 1).speedup.verdict == "no clear difference"


def test_each_pair_holds_both_commands():
    order = []

    def run(name):
        order.append(name)
        return TimedRun(1)

    compare(lambda: run("A"), lambda: run("B"), runs=8)
    assert [sorted(order[at : at + 2]) for at in range(0, len(order), 2)] == [["A", "B"]] * 8


def test_a_plain_case_takes_few_runs_and_a_noisy_one_takes_more_until_the_budget_ends():
    assert len(compared(itertools.repeat(1), 1).a) == LOOKS[0]
    assert len(compared(wandering(1), 10).a) == LOOKS[0]
    assert len(compared(itertools.cycle([1, 3]), 1, budget=100).a) == 26


@pytest.mark.parametrize("runs", [3, 5, 7])
def test_a_few_runs_show_a_large_difference_and_seldom_one_that_is_not_there(runs):
    def verdicts(factor):
        return [compared(wandering(seed), factor, runs=runs).speedup.verdict for seed in range(200)]

    assert verdicts(1).count("no clear difference") >= 196
    assert verdicts(4).count("slower") >= 120


def test_a_budget_can_end_the_run_after_three_pairs():
    found = compared(itertools.repeat(1), 2, budget=1, fewest=3)
    assert (len(found.a), found.speedup.verdict) == (3, "slower")


def test_the_speed_up_is_a_over_b_and_one_wild_run_does_not_move_it():
    assert paired_speedup([2] * 19 + [900], [1] * 20, 0.01) == Speedup(2, 2, 2)
    assert unpaired_speedup([2] * 19 + [900], [1] * 10, 0.01) == Speedup(2, 2, 2)


def test_an_interval_that_prints_as_touching_1_gives_no_verdict():
    assert Speedup(1.01, 1.002, 1.02).verdict == "no clear difference"
    assert Speedup(1.02, 1.01, 1.03).verdict == "faster"
