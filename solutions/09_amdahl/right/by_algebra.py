"""Rearranges the law, and solves it for the cores."""

import math

SERIAL_FRACTION = 0.1
CORES_FOR_SIX = math.ceil((1 - SERIAL_FRACTION) / (1 / 6 - SERIAL_FRACTION))


def speed_up(serial_fraction: float, cores: int) -> float:
    """The old time over the new, if all but the serial work divides perfectly."""
    return cores / (1 + serial_fraction * (cores - 1))


def limit(serial_fraction: float) -> float:
    """The speed-up that no number of cores can beat."""
    return speed_up(serial_fraction, 10**15)
