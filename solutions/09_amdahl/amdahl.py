"""Predict what more cores can do for a program, before you pay for them."""

SERIAL_FRACTION = (3 + 5) / 80  # the card, and steady; the sum of brightness is a reduction
CORES_FOR_SIX = 14  # six cores give only 4, and no number of them gives 12


def speed_up(serial_fraction: float, cores: int) -> float:
    """The old time over the new, if all but the serial work divides perfectly."""
    return 1 / (serial_fraction + (1 - serial_fraction) / cores)


def limit(serial_fraction: float) -> float:
    """The speed-up that no number of cores can beat."""
    return 1 / serial_fraction


if __name__ == "__main__":
    print("limit:", limit(SERIAL_FRACTION))
    for cores in range(1, 21):
        print(f"{cores:2} cores: speed-up", speed_up(SERIAL_FRACTION, cores))
