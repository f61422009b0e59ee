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
