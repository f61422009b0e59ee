"""Judging a cost at two sizes."""

import pytest

from pilab.checks import Growth, Result, bytes_made


def growth(small, large, unit="bytes"):
    return Growth(Result("f()", None), (100, 200), (small, large), unit)


def test_slow_growth_is_not_flat():
    growth(500, 550).expect_flat("", noise=50)
    with pytest.raises(pytest.fail.Exception, match="500 bytes for 100, and 600 bytes for 200"):
        growth(500, 600).expect_flat("", noise=50)


def test_quadratic_growth_is_not_linear_unless_it_is_cheap():
    growth(10_000, 21_000).expect_linear("", cheap=10)
    growth(0, 2000).expect_linear("", cheap=10)
    with pytest.raises(pytest.fail.Exception, match="about 2 times as much"):
        growth(10_000, 40_000).expect_linear("", cheap=10)


def test_a_limit_can_be_for_a_size_that_is_too_large_to_try():
    growth(1e6, 2e6).expect_under(20e6, "")
    with pytest.raises(pytest.fail.Exception, match=r"100\s+MB\s+for\s+10,000"):
        growth(1e6, 2e6).expect_under(20e6, "", at=10_000)


def test_a_fixed_cost_is_not_charged_to_the_items():
    growth(9000, 9400, "lines").expect_per_item_under(5, "trip", "")
    with pytest.raises(pytest.fail.Exception, match="5 lines per trip"):
        growth(9000, 9500, "lines").expect_per_item_under(5, "trip", "")


def test_copies_are_added_up_although_each_is_freed():
    original = bytearray(100_000)

    def copy_ten_times():
        for _ in range(10):
            original.copy()

    assert bytes_made(copy_ten_times) == pytest.approx(1_000_000, rel=0.05)
