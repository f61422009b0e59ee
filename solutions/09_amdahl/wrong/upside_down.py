"""Divides the new time by the old: test_the_speed_up_follows_the_law"""

SERIAL_FRACTION = 0.1
CORES_FOR_SIX = 14


def speed_up(serial_fraction: float, cores: int) -> float:
    """The old time over the new, if all but the serial work divides perfectly."""
    return serial_fraction + (1 - serial_fraction) / cores


def limit(serial_fraction: float) -> float:
    """The speed-up that no number of cores can beat."""
    return 1 / serial_fraction
