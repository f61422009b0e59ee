"""python -m bikeshare DATA_FOLDER REPORT_FILE"""

import argparse
from pathlib import Path

from .cleaning import clean
from .fares import fare_in_cents
from .places import nearest_station
from .reading import read_stations, read_trips
from .records import Journey
from .report import write_report


def run(data: Path, report: Path) -> int:
    """Write the report, and return the number of journeys in it."""
    stations = read_stations(data)
    trips, dropped = clean(read_trips(data))
    journeys = []
    for trip in trips:
        origin = nearest_station(trip.start_place, stations)
        destination = nearest_station(trip.end_place, stations)
        cents = fare_in_cents(trip, data)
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
