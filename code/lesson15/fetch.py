"""The same instructions at two speeds: read a whole table in order, and at random."""

import time

import numpy as np

SIZES = (16, 256, 4096, 32_768, 131_072)  # of the table, in KiB (1,024 bytes), as caches are
LEAST_FETCHES = 2**21  # a small table is read many times over
BLOCK = 2**15


def nanoseconds(table: np.ndarray, places: np.ndarray) -> float:
    """The time for one fetch, at best."""
    fetched, times = np.ones(BLOCK), []
    for _ in range(3):
        started = time.perf_counter()
        for block in places.reshape(-1, BLOCK):
            table.take(block, out=fetched, mode="clip")
        times.append(time.perf_counter() - started)
    return min(times) / len(places) * 1e9


def both_ways(kibibytes: int) -> tuple[float, float]:
    """Fetch from the same places twice: in order, and then shuffled."""
    table = np.ones(kibibytes * 1024 // 8)
    places = np.arange(max(len(table), LEAST_FETCHES))
    places %= len(table)
    in_order = nanoseconds(table, places)
    np.random.default_rng(1).shuffle(places)
    return in_order, nanoseconds(table, places)


if __name__ == "__main__":
    for kibibytes in SIZES:
        in_order, at_random = both_ways(kibibytes)
        print(f"{kibibytes:7,} KiB: {in_order:5.2f} ns in order, {at_random:5.2f} ns at random")
