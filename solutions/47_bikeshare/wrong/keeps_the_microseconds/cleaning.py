"""Drops only the whole seconds from a trip's id: test_unusual_trips_give_the_same_report"""

from collections import Counter
from uuid import NAMESPACE_OID, UUID, uuid5

from .records import Trip

SHORTEST_SECONDS = 60  # the rider changed their mind, or the bicycle was broken
LONGEST_SECONDS = 24 * 60 * 60  # the lock did not close


def trip_id(trip: Trip) -> UUID:
    """The id under which a trip is billed, made from the bicycle and the minute.

    Old locks send the bicycle's name in small letters, and a clock can be some seconds out.
    """
    return uuid5(NAMESPACE_OID, trip.bike.upper() + f" {trip.start.replace(second=0)}")


def clean(trips: list[Trip]) -> tuple[list[Trip], Counter[str]]:
    """The real trips, in their order, and how many were dropped for each reason."""
    kept: list[Trip] = []
    ids: set[UUID] = set()  # of the kept trips: a set is not searched item by item
    dropped: Counter[str] = Counter()
    for trip in trips:
        if trip.seconds < SHORTEST_SECONDS:
            dropped["too short"] += 1
        elif trip.seconds > LONGEST_SECONDS:
            dropped["too long"] += 1
        elif trip_id(trip) in ids:
            dropped["sent twice"] += 1
        else:
            kept.append(trip)
            ids.add(trip_id(trip))
    return kept, dropped
