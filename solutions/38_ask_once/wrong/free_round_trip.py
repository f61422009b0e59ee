"""Takes a round trip for 0 km: test_many_other_days"""

from collections.abc import Callable
from functools import cache


def delivery_costs(parcels, read_prices, road_km):
    prices = read_prices()
    km = {
        route: road_km(*route) if route[0] != route[1] else 0 for route in {p[:2] for p in parcels}
    }
    return [km[a, b] * prices[s] for a, b, s in parcels]
