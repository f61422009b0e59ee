"""Drops the sign of the latency: test_the_line_may_start_below_zero"""

import statistics


def link_of(trips: list[tuple[int, float]]) -> tuple[float, float]:
    """The latency and the bandwidth, one way, from (bytes, seconds there and back) pairs."""
    sizes = [size for size, _ in trips]
    small, large = min(sizes), max(sizes)
    quick = statistics.median(seconds for size, seconds in trips if size == small) / 2
    slow = statistics.median(seconds for size, seconds in trips if size == large) / 2
    bandwidth = (large - small) / (slow - quick)
    return abs(small / bandwidth - quick), bandwidth


def cost(sizes: list[int], latency: float, bandwidth: float) -> float:
    """The seconds for messages of these sizes in bytes, sent one after another."""
    return len(sizes) * latency + sum(sizes) / bandwidth
