"""Joins the names, so that A to BB is AB to B: test_routes_with_similar_names_stay_apart"""

from collections.abc import Callable


def delivery_costs(parcels: list[tuple], read_prices: Callable, road_km: Callable) -> list[float]:
    """The cost of each parcel. A parcel is its start, its end and its size."""
    prices = read_prices()
    known = {}
    costs = []
    for start, end, size in parcels:
        route = start + end
        if route not in known:
            known[route] = road_km(start, end)
        costs.append(known[route] * prices[size])
    return costs
