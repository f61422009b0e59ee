"""How far apart two results are, when the numbers in them may differ a little."""

import decimal
import math
import re
from dataclasses import dataclass, field
from decimal import Decimal

from pilab.base.errors import PilabError

# Digits that follow a letter belong to a name, such as rank12.
_NUMBER = re.compile(r"(?<![\w.])([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,9})?)")
_WIDE = decimal.Context(Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
ROUNDING = 1e-5  # a difference that single precision could explain


class ResultsDiffer(PilabError):
    """A command's result is not the other's, and neither is known to differ from itself."""


@dataclass(frozen=True)
class Tolerance:
    """Two numbers agree if they are within either limit, as in `math.isclose`."""

    relative: float = 0
    absolute: float = 0

    def __str__(self) -> str:
        relative, absolute = f"--tolerance {self.relative:g}", f"--atol {self.absolute:g}"
        if self.relative and self.absolute:
            return f"{relative} and {absolute}"
        return absolute if self.absolute else relative


@dataclass(frozen=True, order=True)
class Gap:
    """The difference between two numbers, and where it is. Between words it is infinite."""

    relative: float = 0
    absolute: float = 0
    where: str = field(default="", compare=False)


def text_gap(a: str, b: str, allowed: Tolerance) -> Gap | None:
    """Find the largest difference between two texts that the tolerance does not allow."""
    if a == b:
        return None
    left, right = _NUMBER.split(a), _NUMBER.split(b)
    # Spacing does not count: columns are padded to fit their numbers.
    if [part.split() for part in left[::2]] != [part.split() for part in right[::2]]:
        return Gap(math.inf)
    gaps = (_number_gap(x, y, allowed) for x, y in zip(left[1::2], right[1::2], strict=True))
    return max(filter(None, gaps), default=None)


def _number_gap(a: str, b: str, allowed: Tolerance) -> Gap | None:
    with decimal.localcontext(_WIDE):  # as floats, long whole numbers would lose their last digits
        x, y = Decimal(a), Decimal(b)
        apart, larger = abs(x - y), max(abs(x), abs(y))
        if apart <= max(Decimal(str(allowed.absolute)), Decimal(str(allowed.relative)) * larger):
            return None
        return Gap(float(apart / larger), float(apart))


def advice_on(gap: Gap | None, tolerance: Tolerance | None) -> str | None:
    """Say what to do about results that differ in their numbers alone."""
    if gap is None:
        return "Only the way that they are written differs. To allow that, add --tolerance 0."
    if math.isinf(gap.relative):
        return None
    if gap.relative > ROUNDING >= gap.absolute and not (tolerance and tolerance.absolute):
        return (
            f"They are only {gap.absolute:.2g} apart. If that is rounding in a number near zero, "
            f"add --atol {_enough_for(gap.absolute):g}."
        )
    if tolerance:
        return (
            f"That is a difference of {gap.absolute:.2g}, or {gap.relative:.2g} of the larger "
            f"number, which is over {tolerance}. "
            "Fix the answer, or allow more if rounding explains it."
        )
    if gap.relative > ROUNDING:
        return None
    enough = _enough_for(max(gap.relative, 1e-16))
    return f"Only the last digits differ. If that is good enough, add --tolerance {enough:g}."


def _enough_for(difference: float) -> float:
    return 10.0 ** math.ceil(math.log10(max(difference, 1e-300)) + 1)
