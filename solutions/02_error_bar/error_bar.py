"""How far to trust an estimate of pi, and what a better one would cost."""

import math


def standard_error(hits: int, samples: int) -> float:
    """The standard error of the estimate 4 * hits / samples."""
    p = hits / samples
    return 4 * math.sqrt(p * (1 - p) / samples)


def samples_needed(samples: int, error: float, wanted: float) -> int:
    """If `samples` darts gave this standard error, how many would give the one wanted?"""
    # The error falls with the square root of the samples, so the cost rises with the square.
    return math.ceil(samples * (error / wanted) ** 2)


def looks_broken(hits: int, samples: int) -> bool:
    """Whether the estimate is more than 4 standard errors away from pi."""
    return abs(4 * hits / samples - math.pi) > 4 * standard_error(hits, samples)


if __name__ == "__main__":
    for hits, samples in [(80, 100), (78_500_000, 100_000_000)]:
        error = standard_error(hits, samples)
        print(f"{4 * hits / samples} from {samples} samples has a standard error of {error}")
        print("  samples for an error of 0.00001:", samples_needed(samples, error, 0.00001))
        print("  looks broken:", looks_broken(hits, samples))
