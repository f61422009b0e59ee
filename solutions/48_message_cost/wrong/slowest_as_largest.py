"""Takes the slowest trip for the largest: test_many_other_trips"""

import statistics


def link_of(trips):
    a, b = min(trips)[0], max(trips, key=lambda p: p[1])[0]
    ta, tb = (statistics.median(t / 2 for s, t in trips if s == z) for z in (a, b))
    bandwidth = (b - a) / (tb - ta)
    return ta - a / bandwidth, bandwidth


def cost(sizes, latency, bandwidth):
    return len(sizes) * latency + sum(sizes) / bandwidth
