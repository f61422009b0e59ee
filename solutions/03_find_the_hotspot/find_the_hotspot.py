"""Summarise years of readings from a thermometer that is read every minute."""

import numpy as np
from line_profiler import profile

MINUTES_A_DAY = 24 * 60


@profile
def summarise(readings: np.ndarray) -> str:
    """A short report on the climate."""
    daily = readings.reshape(-1, MINUTES_A_DAY).mean(axis=1)
    angles = 2 * np.pi * np.arange(len(daily)) / 365
    seasons = 4 * np.abs(np.mean(daily * np.exp(-1j * angles)))
    weights = np.exp(-0.5 * (np.arange(-15, 16) / 5) ** 2)
    smooth = np.convolve(daily, weights / weights.sum(), mode="same")
    wobble = np.sqrt(np.mean((daily - smooth) ** 2))
    # Python's own max and min fetch the 2.6 million readings one at a time. The lines that look
    # hard see only 1,825 daily means. The cure is NumPy's readings.max() - readings.min().
    swing = max(readings) - min(readings)  # HOTSPOT
    typical = np.sort(daily)[len(daily) // 2]
    frosts = 0
    for temperature in daily:
        if temperature < 0:
            frosts += 1
    return (
        f"A typical day is {typical:.1f} C, give or take {wobble:.1f}; {frosts} days froze.\n"
        f"Summer beats winter by {seasons:.1f} C, and the extremes are {swing:.1f} C apart."
    )


def made_up_readings(years: int) -> np.ndarray:
    """Stands in for the thermometer: the seasons, the weather, and day and night."""
    days = np.arange(365 * years)
    weather = np.random.default_rng(3).normal(0, 3, len(days))
    daily = 9 - 8 * np.cos(2 * np.pi * days / 365) + weather
    day_and_night = -4 * np.cos(2 * np.pi * np.arange(MINUTES_A_DAY) / MINUTES_A_DAY)
    return np.add.outer(daily, day_and_night).ravel()


if __name__ == "__main__":
    print(summarise(made_up_readings(years=5)))
