"""Makes inputs that hold the usual traps, within the limits that a task states."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from pilab.checks.values import as_typed

# Where an integer type overflows, or a float stops holding every whole number.
TYPE_LIMITS = [sign * 2**bits for bits in (7, 8, 15, 16, 24, 31, 32, 53, 63) for sign in (1, -1)]
NEAR_TIE = 1e-8  # A float32 cannot see this share of a number, and `same` can.
LONG_RUN = 6_000_000_001  # So many darts have more hits than 32 bits can count.
LAYOUTS = ("plain", "transposed", "strided", "without its border")
INEXACT_RUN = 118, 22  # With this seed, 15 of 22 float32 darts hit, however they are paired.
INEXACT_SHARE = (
    "A fraction is multiplied back into a count, and floats are not exact: 15 / 22 * 22 is "
    "14.999999999999998. Use whole numbers all the way."
)


def _from_one_pool(
    random: Random, count: int, pools: list[list[Any]], low: float, high: float
) -> list[Any]:
    """Draw all from one pool, since a trap such as "all are negative" needs every number."""
    allowed = [[number for number in pool if low <= number <= high] for pool in pools]
    return random.choices(random.choice([pool for pool in allowed if pool]), k=count)


def whole_numbers(random: Random, count: int, low: int, high: int) -> list[int]:
    """Draw whole numbers from `low` to `high`: small, all negative, nearly tied or very large."""
    limit = random.choice([each for each in TYPE_LIMITS if low < each < high] or [high])
    anywhere = [random.randint(low, high) for _ in range(count + 1)]
    pools = [
        list(range(-3, 4)),
        [-1, -2, *(-abs(number) for number in anywhere if number)],
        [low, 0, high],
        [limit - 1, limit, limit + 1],
        [anywhere[0] - 1, anywhere[0], anywhere[0] + 1],
        anywhere,
    ]
    return _from_one_pool(random, count, pools, low, high)


def real_numbers(random: Random, count: int, low: float, high: float) -> list[float]:
    """Draw floats from `low` to `high`: not exact in binary, all negative, nearly tied or tiny."""
    anywhere = [float(f"{random.uniform(low, high):.3g}") for _ in range(count + 1)]
    pools = [
        [tenths / 10 for tenths in range(-3, 4)],
        [-0.1, *(-abs(number) for number in anywhere if number)],
        [float(low), 0.0, float(high)],
        [float(f"{anywhere[0] * (1 + step * NEAR_TIE):.12g}") for step in (-1, 0, 1)],
        [-1e-10, 0.0, 1e-10, 3e-10],  # To np.isclose these are all 0.
        anywhere,
    ]
    return _from_one_pool(random, count, pools, low, high)


def inexact_shares(largest: int) -> list[tuple[int, int]]:
    """List each (part, whole) for which `part / whole * whole` is not `part`.

    There is none below a whole of 22, so small cases alone pass a count that goes through a float.
    """
    pairs = [(part, whole) for whole in range(largest + 1) for part in range(1, whole)]
    return [(part, whole) for part, whole in pairs if part / whole * whole != part]


def usual_hits(samples: int) -> int:
    """Stand in for throwing that many darts, so that a long run takes no time."""
    return int(samples) * 78_541 // 100_000


def either_side(
    holds: Callable[[float], object], low: float, high: float, gap: float
) -> tuple[float, float]:
    """Find a near tie: a number on each side of where `holds` turns false, about `gap` from it.

    It must hold at `low` and not at `high`. The gap keeps a right answer's rounding from mattering.
    """
    while high - low > gap / 10:
        middle = (low + high) / 2
        low, high = (middle, high) if holds(middle) else (low, middle)
    return low - gap, high + gap


def _laid_out(values: Any, layout: str) -> Any:
    import numpy as np

    if layout == "transposed":
        return values.T.copy().T
    if layout == "strided":
        return np.repeat(values, 2, axis=-1)[..., ::2]
    if layout == "without its border":
        return np.pad(values, 1)[(slice(1, -1),) * values.ndim]
    return values.copy()


@dataclass(frozen=True)
class View:
    """An argument that reaches the answer as an array with these values, in one of `LAYOUTS`.

    A real view would lose its gaps on the way to the child, so it is made on arrival.
    """

    values: Any
    layout: str

    def array(self) -> Any:
        return _laid_out(self.values, self.layout)

    def __reduce__(self) -> tuple[Any, ...]:
        return _laid_out, (self.values, self.layout)

    def __repr__(self) -> str:
        typed, inner = as_typed(self.values), ", ".join(["1:-1"] * self.values.ndim)
        return {
            "plain": typed,
            "transposed": f"{as_typed(self.values.T)}.T",
            "strided": f"np.repeat({typed}, 2, axis=-1)[..., ::2]",
            "without its border": f"np.pad({typed}, 1)[{inner}]",
        }[self.layout]


class PlannedFailure(Exception):
    """The error with which a check ends a call on purpose."""


def cut_short(
    action: Callable[[Callable[..., Any]], object], function: Callable[..., Any], calls: int
) -> None:
    """Run `action(function)`, but have the function raise an error after that many calls.

    The check then calls the answer again, to see whether the failure left something behind.
    """
    left = iter(range(calls))

    def failing(*arguments: Any, **keywords: Any) -> Any:
        if next(left, None) is None:
            raise PlannedFailure
        return function(*arguments, **keywords)

    with suppress(PlannedFailure):
        action(failing)
