"""Estimate pi by throwing random darts at a quarter circle: the slow first version."""

import os
import sys
from decimal import Decimal, InvalidOperation

import numpy as np
from line_profiler import profile


@profile
def inside_circle(samples: int) -> int:
    """Throw darts at the unit square and count those within 1 of its corner."""
    x = np.random.uniform(size=samples).astype(np.float32)
    y = np.random.uniform(size=samples).astype(np.float32)
    radii = np.sqrt(x * x + y * y)
    inside = np.where(radii <= 1.0)
    return len(inside[0])


@profile
def estimate_pi(samples: int) -> float:
    """The share of darts that hit is about pi / 4."""
    hits = inside_circle(samples)
    return 4 * hits / samples


@profile
def main() -> None:
    samples = sample_count(" ".join(sys.argv[1:]))
    megabytes = 3 * samples * np.dtype(np.float32).itemsize / 2**20
    print(f"[serial version] required memory {megabytes:.3f} MB", flush=True)
    np.random.seed(2017)
    try:
        refuse_if_too_large(megabytes)
        pi = estimate_pi(samples)
    except MemoryError:
        sys.exit(
            f"Not enough memory for {samples} samples. Ask for fewer, "
            "or run chunked_numpi.py, whose memory does not grow."
        )
    print(f"[serial version] pi is {pi:f} from {samples} samples")


def sample_count(text: str) -> int:
    """Read a number such as 10000000, 10_000_000 or 1e7."""
    try:
        number = Decimal(text)
        if 1 <= number <= 10**15 and number == int(number):
            return int(number)
    except InvalidOperation:
        pass
    sys.exit(
        "Give the number of samples as one whole number from 1 to 1e15, such as 10000000 or 1e7"
        + (f", not {text!r}." if text else ".")
    )


def refuse_if_too_large(megabytes: float) -> None:
    """Fail now: a system may promise memory that it lacks, and then freeze."""
    installed = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20
    if 1.6 * megabytes > installed:  # lesson 03 measures this margin
        raise MemoryError


if __name__ == "__main__":
    main()
