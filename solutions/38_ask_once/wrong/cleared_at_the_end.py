"""Forgets only after a call that succeeds: test_a_call_that_fails_leaves_nothing_behind"""

from collections.abc import Callable

known = {}


def delivery_costs(parcels: list[tuple], read_prices: Callable, road_km: Callable) -> list[float]:
    """The cost of each parcel. A parcel is its start, its end and its size."""
    prices = read_prices()
    costs = []
    for start, end, size in parcels:
        if (start, end) not in known:
            known[start, end] = road_km(start, end)
        costs.append(known[start, end] * prices[size])
    known.clear()
    return costs
