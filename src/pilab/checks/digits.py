"""Recognises a number that was rounded, or kept in a type too small for it."""

import struct
from numbers import Real
from typing import Any

USE_PYTHONS_OWN = "Python's own whole numbers have no limit."


def _is_whole(value: Any) -> bool:
    """Whether it is a whole number that a float32 could be near. NaN is not."""
    is_number: bool = isinstance(value, Real)
    return is_number and bool(abs(value) < 2**100 and value % 1 == 0)


def _as_float32(number: Any) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def lost_decimals(got: Any, right: float) -> str:
    """Name the rounding that turned `right` into `got`, if there is a sign of one."""
    # A short number, such as 0.5, is too often the result of some other mistake.
    if not isinstance(got, float) or not abs(right) < 2**100 or got in (right, round(got, 1)):
        return ""
    for places in range(2, 9):
        if got == round(right, places):
            return f"That is the right number, but rounded to {places} decimal places."
    if got == _as_float32(right):
        return "The last digits are lost, as in a float32, which holds about 7."
    return ""


def lost_digits(got: Any, right: Any) -> str:
    """Name the type that turned `right` into `got`. With no sign of one, the answer is empty."""
    if not all(_is_whole(each) for each in (got, right)) or got in (right, 0):
        return ""
    error = int(got) - int(right)
    for bits in (64, 32, 16):
        if error % 2**bits == 0 and abs(got) < 2**bits and abs(right) >= 2 ** (bits - 1):
            return f"A number has grown too large for {bits} bits. {USE_PYTHONS_OWN}"
    if got == float(right):
        return f"The last digits are lost, as in a float, which holds about 16. {USE_PYTHONS_OWN}"
    if abs(right) > 2**24 and got == _as_float32(got) and abs(error) < abs(right) / 1000:
        return f"The last digits are lost, as in a float32, which holds about 7. {USE_PYTHONS_OWN}"
    return ""
