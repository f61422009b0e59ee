"""Makes the many inputs on which an answer is compared with the reference."""

from collections.abc import Callable
from random import Random
from typing import Any

Case = tuple[Any, ...]


def seeded(make: Callable[[Random, int], Case], count: int = 200, largest: int = 8) -> list[Case]:
    """Make the same cases every time, with `make(random, size)`. Sizes go from 0 to `largest`."""
    return [make(Random(number), number % (largest + 1)) for number in range(count)]
