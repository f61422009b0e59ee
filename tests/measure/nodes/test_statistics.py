"""Simulated clusters, whose truth is known. benchmarks/nodes_rates.py measures real ones."""

import numpy as np
import pytest

from pilab.measure.nodes.statistics import judge, least_rounds, ratio_interval
from pilab.measure.nodes.survey import Node, Survey


def survey_of(speeds, shared=False):
    nodes = [Node(f"n{index}", shared, list(row)) for index, row in enumerate(speeds)]
    return Survey(nodes, list(range(len(speeds[0]))))


def noisy(random, nodes=3, rounds=40):
    """Equal nodes, with jitter, one-sided stalls, and a drift that all of them share."""
    stalls = random.exponential(0.3, (nodes, rounds)) * (random.random((nodes, rounds)) < 0.15)
    drift = np.cumsum(random.normal(0, 0.05, rounds))
    return 1e8 * np.exp(random.normal(0, 0.04, (nodes, rounds)) - stalls + drift)


@pytest.mark.parametrize("nodes", [2, 3, 20])
def test_an_even_cluster_is_seldom_accused_however_many_nodes_it_has(nodes):
    random = np.random.default_rng(nodes)
    verdicts = [judge(survey_of(noisy(random, nodes), shared=True)) for _ in range(60)]
    assert sum(bool(verdict.slow or verdict.fading) for verdict in verdicts) <= 1


def test_a_slow_node_is_named_and_its_interval_holds_its_true_speed():
    speeds = noisy(np.random.default_rng(1))
    speeds[1] *= 0.7
    verdict = judge(survey_of(speeds, shared=True))
    assert verdict.slow == ["n1"]
    low, high = verdict.nodes[1].interval
    assert low < 0.7 < high < 0.8


def test_a_few_dreadful_rounds_do_not_make_a_node_slow():
    speeds = noisy(np.random.default_rng(2))
    speeds[0, 10:18] *= 0.05
    assert judge(survey_of(speeds, shared=True)).slow == []


def test_a_node_as_slow_as_a_run_says_it_could_see_is_seen_and_one_half_as_slow_often_is_not():
    random = np.random.default_rng(3)
    stated = np.median([judge(survey_of(noisy(random))).detectable for _ in range(20)])

    def found(slowness):
        handicap = [[1 - slowness], [1], [1]]
        return sum(judge(survey_of(noisy(random) * handicap)).slow == ["n0"] for _ in range(60))

    assert found(stated) >= 48
    assert found(stated / 2) <= 30


def test_more_rounds_find_a_smaller_difference():
    speeds = noisy(np.random.default_rng(4), rounds=600)
    speeds[2] *= 0.95
    short, long = judge(survey_of(speeds[:, :12])), judge(survey_of(speeds))
    assert (short.slow, long.slow) == ([], ["n2"])
    assert long.detectable < 0.05 < short.detectable


def test_too_few_rounds_give_no_verdict_rather_than_a_wrong_one():
    speeds = np.array([[1.0], [9.0], [9.0]]).repeat(least_rounds(3), axis=1)
    assert judge(survey_of(speeds)).slow == ["n0"]
    verdict = judge(survey_of(speeds[:, 1:]))
    assert (verdict.slow, verdict.detectable, verdict.fading_tested) == ([], None, False)


def test_the_interval_is_the_sign_tests():
    # Of 20 fair tosses, at most 5 are heads with chance 0.021, and at most 6 with 0.058.
    assert ratio_interval(np.log(np.arange(1.0, 21)), 0.025) == pytest.approx((6, 15))


def test_separate_nodes_can_all_fade_but_a_machine_that_slows_is_not_its_nodes_fault():
    speeds = np.random.default_rng(5).normal(100, 1, (3, 40)) * np.linspace(1, 0.7, 40)
    assert judge(survey_of(speeds)).fading == ["n0", "n1", "n2"]
    assert judge(survey_of(speeds, shared=True)).fading == []


def test_a_node_that_throttles_late_fades_but_is_not_consistently_slow():
    speeds = np.random.default_rng(6).normal(100, 1, (3, 40))
    speeds[1, 25:] *= 0.8
    verdict = judge(survey_of(speeds, shared=True))
    assert (verdict.slow, verdict.fading) == ([], ["n1"])


def test_a_very_slow_node_neither_hides_another_nor_flatters_the_rest():
    speeds = np.random.default_rng(7).normal(100, 1, (3, 40))
    assert judge(survey_of(speeds * [[0.25], [0.9], [1]])).slow == ["n0", "n1"]
    sound = judge(survey_of(speeds * [[0.25], [1], [1]])).nodes[1]
    assert sound.ratio == pytest.approx(1, abs=0.01)
