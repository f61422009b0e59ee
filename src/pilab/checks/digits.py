"""Recognises a whole number that was kept in a type too small for it."""

import struct
from numbers import Real
from typing import Any

USE_PYTHONS_OWN = "Python's own whole numbers have no limit."


def _is_whole(value: Any) -> bool:
    """Whether it is a whole number that a float32 could be near. NaN is not."""
    is_number: bool = isinstance(value, Real)
    return is_number and bool(abs(value) < 2**100 and value % 1 == 0)


def lost_digits(got: Any, right: Any) -> str:
    """Name the type that turned `right` into `got`. With no sign of one, the answer is empty."""
    if not all(_is_whole(each) for each in (got, right)) or got in (right, 0):
        return ""
    error = int(got) - int(right)
    for bits in (64, 32, 16):
        if error % 2**bits == 0 and abs(got) < 2**bits and abs(right) >= 2 ** (bits - 1):
            return f"A number has grown too large for {bits} bits. {USE_PYTHONS_OWN}"
    [as_float32] = struct.unpack("f", struct.pack("f", got))
    if abs(right) > 2**24 and got == as_float32 and abs(error) < abs(right) / 1000:
        return f"The last digits are lost, as in a float32, which holds about 7. {USE_PYTHONS_OWN}"
    return ""
