"""Shares the loop out: test_stage_3_a_larger_city_adds_little_work_to_a_trip"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from .cleaning import clean
from .fares import fare_in_cents
from .places import nearest_station
from .reading import read_stations, read_tariff, read_trips
from .records import Journey
from .report import write_report


def run(data: Path, report: Path) -> int:
    """Write the report, and return the number of journeys in it."""
    stations = read_stations(data)
    tariff = read_tariff(data)  # once, not for every trip
    trips, dropped = clean(read_trips(data))
    journeys = []
    places = [place for trip in trips for place in (trip.start_place, trip.end_place)]
    with ProcessPoolExecutor(2) as pool:
        found = list(pool.map(partial(nearest_station, stations=stations), places, chunksize=100))
    for trip, origin, destination in zip(trips, found[::2], found[1::2]):
        cents = fare_in_cents(trip, tariff)
        journeys.append(Journey(trip, origin, destination, cents))
    write_report(report, journeys, dropped)
    return len(journeys)


def main() -> None:
    parser = argparse.ArgumentParser(prog="bikeshare", description="Report on bicycle trips.")
    parser.add_argument("data", type=Path, help="holds stations.csv, tariff.csv and trips.csv")
    parser.add_argument("report", type=Path, help="the file to write")
    options = parser.parse_args()
    try:
        count = run(options.data, options.report)
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}. Check the path, and where you are.")
    except UnicodeDecodeError:
        parser.error(f"A file in {options.data} is in another encoding. Save it as CSV UTF-8.")
    print(f"{count} journeys reported")


if __name__ == "__main__":
    main()
