"""Takes the city to be flat: test_a_place_nearly_halfway_gets_the_same_station"""

import math

import numpy as np

from .records import Place, Station

EARTH_RADIUS_KM = 6371.0


def distance_km(a: Place, b: Place) -> float:
    """The distance over the Earth's surface, by the haversine formula."""
    north = math.sin(math.radians(b[0] - a[0]) / 2)
    east = math.sin(math.radians(b[1] - a[1]) / 2)
    narrowing = math.cos(math.radians(a[0])) * math.cos(math.radians(b[0]))
    return 2 * EARTH_RADIUS_KM * math.asin(math.sqrt(north**2 + narrowing * east**2))


def nearest_station(place: Place, stations: list[Station], positions: np.ndarray) -> Station:
    """Of two stations that are equally near, the one that is listed first.

    `positions` has a row for each station: its latitude and its longitude.
    """
    north, east = (positions - place).T
    return stations[(north**2 + (east * math.cos(math.radians(place[0]))) ** 2).argmin()]
