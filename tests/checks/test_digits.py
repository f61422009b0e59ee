"""A type that was too small is named, and only where the numbers show it."""

import numpy as np
import pytest

from pilab.checks import Result, lost_digits


@pytest.mark.parametrize(
    ("got", "right", "words"),
    [
        (40_000 - 2**16, 40_000, "16 bits"),
        (np.int32(-1_294_967_296), 3e9, "32 bits"),
        (5, 2**64 + 5, "64 bits"),
        (2**24, 2**24 + 1, "float32"),
        (2**53, 2**53 + 1, "a float, which holds about 16"),
    ],
)
def test_the_type_is_named(got, right, words):
    assert words in lost_digits(got, right)


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (7, 7),
        (6, 7),
        (None, 2**40),
        (float("nan"), 2**40),
        (2**30 + 1, 2**30),
        (0, 2**32),
        (0, 3e9),
    ],
)
def test_other_mistakes_get_no_cause(got, right):
    assert lost_digits(got, right) == ""


def test_a_comparison_gives_the_cause_by_itself():
    with pytest.raises(pytest.fail.Exception, match="32 bits"):
        Result("f()", [1, 3 * 10**9 - 2**32]).expect_equal([1, 3 * 10**9])


@pytest.mark.parametrize(
    ("got", "right", "words"),
    [
        (0.333, 1 / 3, "rounded to 3 decimal places"),
        (np.float32(1 / 3), 1 / 3, "float32"),
        ([3, 1, 2], [1, 2, 3], "in another order"),
        (15 / 22 * 22, 15, "Got: +14.999999999999998"),
    ],
)
def test_a_comparison_says_what_the_values_show(got, right, words):
    with pytest.raises(pytest.fail.Exception, match=words):
        Result("f()", got).expect_equal(right)


@pytest.mark.parametrize(
    ("got", "right"),
    [(0.5, 0.501), (0.0, 1e-5), (0.34, 1 / 3), (np.nan, 0.1), (0.25, 1e300), ([2, 1], [1, 2])],
)
def test_a_comparison_does_not_guess(got, right):
    with pytest.raises(pytest.fail.Exception) as failure:
        Result("f()", got).expect_equal(right)
    assert "Likely cause" not in str(failure.value)
