import re

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.measure.compare.same_result import SameResult
from pilab.measure.compare.tolerance import Tolerance


def test_groups_narrow_what_must_be_the_same():
    same = SameResult(r"^(\d+) hits in .* s$")
    same.check("A", "7 hits in 0.3 s\r\n")
    same.check("B", "starting\n7 hits in 0.1 s\n")
    assert same.result == ["7"]


@pytest.mark.parametrize(
    ("name", "output", "told"),
    [
        ("B", "1 3", "B printed '3'"),
        ("B", "1", "B printed nothing more"),
        ("B", "2 1", "Only the order differs"),
        ("A", "1 5", "random seed"),
        ("B", "none", "Nothing that B printed matches"),
        ("B", "", "2>&1"),
    ],
)
def test_a_different_result_is_refused_with_the_difference(name, output, told):
    same = SameResult(r"\d*")
    same.check("A", "1 2")
    with pytest.raises(PilabError, match=re.escape(told)):
        same.check(name, output)


def test_a_bad_pattern_is_a_usage_error():
    with pytest.raises(UsageError, match="regular expression"):
        SameResult("pi is (")


def check(a, b, tolerance):
    SameResult(".+", [a], "A", tolerance and Tolerance(tolerance)).check("B", b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("sum 0.6000000000000001", "sum 0.6"),
        ("[1.  2.5]", "[1.0000001 2.5]"),
        ("-1e-300 nan", "-1.0000001E-300 nan"),
        ("x=1000000,y=0", "x=1e6,y=-0.0"),
        ("(1+2j)", "(1+2.0000001j)"),
    ],
)
def test_numbers_within_the_tolerance_agree(a, b):
    check(a, b, 1e-6)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("1.0", "1.00001"),
        ("1.0", "-1.0"),
        ("1e-30", "2e-30"),
        ("1e999", "2e999"),
        ("1.0", "nan"),
        ("sum 1.0", "mean 1.0"),
        ("1 2", "1 2 3"),
        ("job100000001", "job100000002"),
    ],
)
def test_anything_else_differs(a, b):
    with pytest.raises(PilabError, match="results differ"):
        check(a, b, 1e-6)


def test_a_difference_in_the_last_digits_is_told_a_tolerance_that_is_enough():
    with pytest.raises(PilabError) as refusal:
        check("0.6000000000000001", "0.6", None)
    check("0.6000000000000001", "0.6", float(refusal.value.fix.split()[-1].rstrip(".")))


def test_a_stray_byte_is_spelled_so_that_it_can_be_stored_and_no_other_text_equals_it():
    same = SameResult(".+")
    same.check("A", "caf\udce9")
    assert same.result == ["caf\ufffd[xe9]"]
    with pytest.raises(PilabError, match="results differ"):
        same.check("B", same.result[0])


def test_a_tolerance_does_not_take_stray_bytes_for_numbers():
    same = SameResult(".+", tolerance=Tolerance(0.5))
    same.check("A", "\udc80 1.0")
    same.check("B", "\udc80 1.1")
    with pytest.raises(PilabError, match="results differ"):
        same.check("C", "\udc81 1.0")
