"""Takes quotes for part of a name: test_unusual_trips_give_the_same_report"""

import csv
from datetime import datetime
from pathlib import Path

from .records import Price, Station, Trip

Tariff = dict[tuple[str, int, int], Price]  # by plan, day of the week and hour


def read_rows(path: Path) -> list[dict[str, str]]:
    """Each line of a CSV file, as a dictionary from the column's heading to its text."""
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, quoting=csv.QUOTE_NONE))


def read_stations(data: Path) -> list[Station]:
    stations = []
    for row in read_rows(data / "stations.csv"):
        place = (float(row["latitude"]), float(row["longitude"]))
        stations.append(Station(row["name"], place))
    return stations


def read_tariff(data: Path) -> Tariff:
    tariff = {}
    for row in read_rows(data / "tariff.csv"):
        price = Price(int(row["unlock"]), int(row["free_minutes"]), int(row["per_minute"]))
        tariff[row["plan"], int(row["weekday"]), int(row["hour"])] = price
    return tariff


def read_trips(data: Path) -> list[Trip]:
    trips = []
    for row in read_rows(data / "trips.csv"):
        trip = Trip(
            bike=row["bike"],
            plan=row["plan"],
            start=datetime.fromisoformat(row["start"]),
            seconds=int(row["seconds"]),
            start_place=(float(row["start_latitude"]), float(row["start_longitude"])),
            end_place=(float(row["end_latitude"]), float(row["end_longitude"])),
        )
        trips.append(trip)
    return trips
