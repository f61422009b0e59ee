"""The shared inputs hold their traps, and stay within their limits."""

import pickle
from random import Random

import numpy as np
import pytest

from pilab.checks import (
    INEXACT_RUN,
    LAYOUTS,
    LONG_RUN,
    View,
    as_typed,
    cut_short,
    either_side,
    inexact_shares,
    real_numbers,
    usual_hits,
    whole_numbers,
)


def draws(generator, low, high):
    return [generator(Random(seed), 5, low, high) for seed in range(200)]


@pytest.mark.parametrize("generator", [whole_numbers, real_numbers])
@pytest.mark.parametrize(("low", "high"), [(0, 1), (7, 7), (-9, -5), (1, 10**12), (-600, 500)])
def test_numbers_stay_within_their_limits(generator, low, high):
    lists = draws(generator, low, high)
    assert all(len(each) == 5 and low <= min(each) <= max(each) <= high for each in lists)
    assert lists == draws(generator, low, high)


def test_whole_numbers_hold_the_traps():
    lists = draws(whole_numbers, -1000, 2**33)
    assert sum(max(each) < 0 for each in lists) > 10
    assert any(max(each) > 2**24 and max(each) - min(each) == 1 for each in lists)
    assert {0, 2**16, 2**32} <= {number for each in lists for number in each}


def test_real_numbers_hold_the_traps():
    lists = draws(real_numbers, -100, 100)
    assert sum(max(each) < 0 for each in lists) > 10
    assert sum(len(set(np.float32(each))) < len(set(each)) for each in lists) > 10
    assert any(0.1 in each for each in lists)
    assert any(any(each) and np.allclose(each, 0) for each in lists)


def test_the_hits_of_a_long_run_fit_no_small_type():
    hits = usual_hits(LONG_RUN)
    assert hits > 2**32 and int(np.float32(hits)) != hits


def test_inexact_shares_miss_on_both_sides():
    assert inexact_shares(22) == [(15, 22)]
    assert {part / whole * whole > part for part, whole in inexact_shares(25)} == {False, True}


def test_the_inexact_run_has_15_hits_however_it_is_paired():
    seed, samples = INEXACT_RUN
    numbers = np.random.default_rng(seed).random(2 * samples, dtype=np.float32)
    for x, y in (numbers.reshape(2, -1), numbers.reshape(-1, 2).T):
        assert (np.count_nonzero(x * x + y * y <= 1), samples) == (15, 22)


def test_a_near_tie_keeps_its_gap():
    below, above = either_side(lambda x: x * x < 2, 0, 2, gap=1e-9)
    assert 1e-9 <= 2**0.5 - below < 2e-9
    assert 1e-9 <= above - 2**0.5 < 2e-9


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_view_arrives_with_its_gaps_and_can_be_typed(layout):
    view = View(np.arange(6.0).reshape(2, 3), layout)
    arrived, typed = pickle.loads(pickle.dumps(view)), eval(as_typed(view))
    assert arrived.tolist() == typed.tolist() == view.values.tolist()
    assert arrived.strides == typed.strides
    assert arrived.flags.c_contiguous == (layout == "plain")


def test_a_call_is_cut_short_after_that_many_calls():
    done = []
    cut_short(lambda function: [function(n) for n in range(5)], done.append, calls=2)
    assert done == [0, 1]


def test_an_answers_own_error_is_not_hidden():
    with pytest.raises(ZeroDivisionError):
        cut_short(lambda function: 1 / 0, print, calls=2)
