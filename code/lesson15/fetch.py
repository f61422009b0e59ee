"""The same instructions at two speeds: fetch numbers from a table in order, and at random."""

import timeit

import numpy as np

FETCHES = 2_000_000


def nanoseconds(table: np.ndarray, places: np.ndarray) -> float:
    """The time for one fetch, at best."""
    fetched = np.ones(len(places))
    times = timeit.repeat(lambda: table.take(places, out=fetched, mode="clip"), number=1, repeat=5)
    return min(times) / len(places) * 1e9


def both_ways(kilobytes: int) -> tuple[float, float]:
    """The time for a fetch from a table of that size: in order, and at random."""
    table = np.ones(kilobytes * 1024 // 8)
    in_order = np.arange(FETCHES) % len(table)
    at_random = np.random.default_rng(1).integers(len(table), size=FETCHES)
    return nanoseconds(table, in_order), nanoseconds(table, at_random)


if __name__ == "__main__":
    for kilobytes in (16, 2048, 262_144):
        in_order, at_random = both_ways(kilobytes)
        print(
            f"{kilobytes:7,} KB table: {in_order:5.2f} ns in order, {at_random:5.2f} ns at random"
        )
