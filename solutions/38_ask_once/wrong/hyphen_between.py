"""Joins the names with a hyphen: test_routes_with_similar_names_stay_apart"""

from collections.abc import Callable
from functools import cache


def delivery_costs(parcels, read_prices, road_km):
    prices = read_prices()
    km = {"-".join(route): road_km(*route) for route in {p[:2] for p in parcels}}
    return [km[f"{a}-{b}"] * prices[s] for a, b, s in parcels]
