"""Keeps only 10,000 routes: test_no_route_is_forgotten"""

from collections.abc import Callable
from functools import lru_cache


def delivery_costs(parcels: list[tuple], read_prices: Callable, road_km: Callable) -> list[float]:
    """The cost of each parcel. A parcel is its start, its end and its size."""
    prices = read_prices()
    remembered_km = lru_cache(maxsize=10_000)(road_km)
    return [remembered_km(start, end) * prices[size] for start, end, size in parcels]
