"""How long work tells its caller how far it has come."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    """What the work is doing or has just done, and how many of its steps are finished."""

    text: str
    done: int = 0
    total: int | None = None


OnStep = Callable[[Step], object]


def unwatched(step: Step) -> None:
    """The default for a `progress` argument."""
