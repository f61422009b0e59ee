"""The hosts that ranks run on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Host:
    """A machine, and how many ranks it takes (None: not stated)."""

    name: str
    slots: int | None = None
