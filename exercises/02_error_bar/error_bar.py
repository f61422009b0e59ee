"""How far to trust an estimate of pi, and what a better one would cost."""

import math


def standard_error(hits: int, samples: int) -> float:
    """The standard error of the estimate 4 * hits / samples."""
    return None  # TODO: use the lesson's formula


def samples_needed(samples: int, error: float, wanted: float) -> int:
    """If `samples` darts gave this standard error, how many would give the one wanted?"""
    return None  # TODO: scale the samples up


def looks_broken(hits: int, samples: int) -> bool:
    """Whether the estimate is more than 4 standard errors away from pi."""
    return None  # TODO: compare the miss with the standard error


if __name__ == "__main__":
    for hits, samples in [(80, 100), (78_500_000, 100_000_000)]:
        error = standard_error(hits, samples)
        print(f"{4 * hits / samples} from {samples} samples has a standard error of {error}")
        print("  samples for an error of 0.00001:", samples_needed(samples, error, 0.00001))
        print("  looks broken:", looks_broken(hits, samples))
