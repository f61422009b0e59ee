"""Estimate pi from N random darts, with the blocks shared among MPI ranks."""

import argparse
import math
import sys
import time
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from safe_mpi import on_rank_0, start_mpi

# isort: split
import numpy as np

BLOCK = 100_000  # samples a block: small enough to stay in the processor's cache


def block_hits(seed: int, block: int, samples: int) -> int:
    """The hits in one block of a run. Each block has a random stream of its own."""
    size = min(BLOCK, samples - block * BLOCK)
    stream = np.random.SeedSequence(seed, spawn_key=(block,))
    darts = np.random.default_rng(stream).random((2, size), dtype=np.float32)
    darts *= darts  # in place: no new array
    x_squared, y_squared = darts
    x_squared += y_squared
    return int(np.count_nonzero(x_squared <= 1))


def all_blocks(samples: int) -> range:
    """The numbers of a run's blocks. The last block may be short."""
    return range((samples + BLOCK - 1) // BLOCK)


def report(name: str, hits: int, samples: int, seconds: float) -> str:
    """The estimate, and the interval that holds pi 95 times in 100."""
    pi = 4 * hits / samples
    margin = 1.96 * math.sqrt(pi * (4 - pi) / samples)
    enough = min(hits, samples - hits) >= 5  # that formula needs a few hits and a few misses
    interval = f"{pi - margin:f} to {pi + margin:f}" if enough else "0 to 4"
    return (
        f"[{name} version] pi is {pi:f} from {samples} samples\n"
        f"[{name} version] {hits} hits, 95% interval {interval}, {seconds:.3f} s"
    )


def whole_number(text: str, name: str, least: int, most: int) -> int:
    """Read a number such as 10000000, 10_000_000 or 1e7."""
    with suppress(InvalidOperation):
        if least <= (number := Decimal(text)) <= most and number == int(number):
            return int(number)
    sys.exit(f"{name} must be a whole number from {least} to {most:_}, not {text!r}.")


def read_arguments() -> tuple[int, int]:
    """The number of samples and the seed, from the command line."""
    parser = argparse.ArgumentParser(description=__doc__, usage="%(prog)s N [--seed S]")
    parser.add_argument("--seed", default="2017", metavar="S", help="default: 2017")
    options, words = parser.parse_known_args()  # so that -1e7 is a bad N, not an option
    samples = whole_number(" ".join(words), "N, the number of samples,", 1, 10**15)
    return samples, whole_number(options.seed, "The seed", 0, 2**64 - 1)


def main() -> None:
    comm = start_mpi()
    samples, seed = on_rank_0(comm, read_arguments)
    started = time.perf_counter()
    my_blocks = all_blocks(samples)[comm.rank :: comm.size]
    my_hits = sum(block_hits(seed, block, samples) for block in my_blocks)
    hits = comm.reduce(my_hits, root=0)
    if hits is not None:  # only the root is given the total
        print(report("mpi", hits, samples, time.perf_counter() - started))


if __name__ == "__main__":
    main()
