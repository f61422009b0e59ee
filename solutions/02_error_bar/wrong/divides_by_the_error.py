"""Divides by an error of 0: test_a_run_with_only_hits_or_only_misses_is_broken"""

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
    return abs(4 * hits / samples - math.pi) / standard_error(hits, samples) > 4
