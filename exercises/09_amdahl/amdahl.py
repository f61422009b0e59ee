"""Predict what more cores can do for a program, before you pay for them."""

SERIAL_FRACTION = None  # TODO: from the profile in the README
CORES_FOR_SIX = None  # TODO: the fewest cores for a speed-up of 6


def speed_up(serial_fraction: float, cores: int) -> float:
    """The old time over the new, if all but the serial work divides perfectly."""
    return None  # TODO: Amdahl's law


def limit(serial_fraction: float) -> float:
    """The speed-up that no number of cores can beat."""
    return None  # TODO: what is left with unlimited cores?


if __name__ == "__main__":
    if SERIAL_FRACTION is None:
        raise SystemExit("Set SERIAL_FRACTION first.")
    print("limit:", limit(SERIAL_FRACTION))
    for cores in range(1, 21):
        print(f"{cores:2} cores: speed-up", speed_up(SERIAL_FRACTION, cores))
