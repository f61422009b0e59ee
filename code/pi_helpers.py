"""What the pi programs need beside their lesson: argument checks, guards and the report."""

import argparse
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal, InvalidOperation

MOST_SAMPLES = 10**15


def _between(text: str, least: int, most: int) -> int | None:
    """Read a number such as 10000000, 10_000_000 or 1e7, if it is whole and in the range."""
    with suppress(InvalidOperation):
        if least <= (number := Decimal(text)) <= most and number == int(number):
            return int(number)
    return None


def whole_number(text: str, name: str, least: int, most: int) -> int:
    """Read a number, or exit with a message that names it."""
    if (number := _between(text, least, most)) is None:
        sys.exit(f"{name} must be a whole number from {least} to {most:_}, not {text!r}.")
    return number


def sample_count() -> int:
    """Read the number of samples from a command line that holds nothing more."""
    text = " ".join(sys.argv[1:])
    if (samples := _between(text, 1, MOST_SAMPLES)) is None:
        sys.exit(
            "Give the number of samples as one whole number from 1 to 1e15, such as 10000000 or 1e7"
            + (f", not {text!r}." if text else ".")
        )
    return samples


def read_arguments() -> tuple[int, int]:
    """Read the number of samples and the seed from the command line."""
    about = sys.modules["__main__"].__doc__
    parser = argparse.ArgumentParser(description=about, usage="%(prog)s N [--seed S]")
    parser.add_argument("--seed", default="2017", metavar="S", help="default: 2017")
    options, words = parser.parse_known_args()  # so that -1e7 is a bad N, not an option
    samples = whole_number(" ".join(words), "N, the number of samples,", 1, MOST_SAMPLES)
    return samples, whole_number(options.seed, "The seed", 0, 2**64 - 1)


def report(name: str, hits: int, samples: int, seconds: float) -> str:
    """Describe the estimate, and the interval that holds pi 95 times in 100."""
    pi = 4 * hits / samples
    margin = 1.96 * math.sqrt(pi * (4 - pi) / samples)
    enough = min(hits, samples - hits) >= 5  # that formula needs a few hits and a few misses
    interval = f"{pi - margin:f} to {pi + margin:f}" if enough else "0 to 4"
    return (
        f"[{name} version] pi is {pi:f} from {samples} samples\n"
        f"[{name} version] {hits} hits, 95% interval {interval}, {seconds:.3f} s"
    )


def refuse_if_too_large(megabytes: float) -> None:
    """Refuse a run that cannot fit. A system may promise memory that it lacks, and then freeze."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e6
    if 1.6 * megabytes > installed:  # lesson 03 measures this margin
        raise MemoryError


@contextmanager
def explain_no_memory(samples: int) -> Iterator[None]:
    """Turn running out of memory into advice."""
    try:
        yield
    except MemoryError:
        sys.exit(
            f"Not enough memory for {samples} samples. Ask for fewer, "
            "or run chunked_numpi.py, whose memory does not grow."
        )


@contextmanager
def explain_ctrl_c() -> Iterator[None]:
    """Turn Ctrl-C into one line, not a traceback."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit("Stopped by Ctrl-C.")
