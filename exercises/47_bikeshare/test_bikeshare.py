import csv
import io
import math
import re
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import zip_longest
from multiprocessing.pool import ThreadPool
from pathlib import Path
from random import Random
from unittest.mock import patch

from pilab.checks import Growth, either_side, lines_run, run_package, seeded, slowing_lines

HEADINGS = {
    "stations": "name,latitude,longitude",
    "tariff": "plan,weekday,hour,unlock,free_minutes,per_minute",
    "trips": "bike,plan,start,seconds,start_latitude,start_longitude,end_latitude,end_longitude",
}
SUNDAY_NIGHT = datetime(2025, 1, 12, 22, 30)
HERE, THERE = (52.0, 5.0), (52.0, 5.01)
TWO_STATIONS = [("Ash Street", *HERE), ("Mill Gate", *THERE)]
POOL_FILES = re.compile(r"/(concurrent/futures/\w+|multiprocessing/\w+|threading)\.py$")
PROFILE_AGAIN = "Profile your copy, and look at the Hits of the slowest lines."


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def write_data(folder, stations, trips):
    """In the tariff, no two hours of the week have the same price."""
    tariff = [
        (plan, day, hour, 24 * day + hour, free, 3 + day + hour % 5)
        for day in range(7)
        for hour in range(24)
        for plan, free in [("member", 20), ("visitor", 0)]
    ]
    Path(folder).mkdir(exist_ok=True)
    for name, rows in {"stations": stations, "tariff": tariff, "trips": trips}.items():
        Path(folder, f"{name}.csv").write_text(f"{HEADINGS[name]}\n{as_csv(rows)}", "utf-8")


def report_on(module, stations, trips):
    write_data("data", stations, trips)
    Path("report.txt").write_text("")
    run_package(module, "data", "report.txt")
    return Path("report.txt").read_bytes().decode(errors="replace")


def trip(bike="BK1", later=0, seconds=600, start=HERE, end=THERE, plan="visitor"):
    return bike, plan, (SUNDAY_NIGHT + timedelta(seconds=later)).isoformat(), seconds, *start, *end


def described(stations, trips):
    def listed(rows):
        return "".join(f"\n  {line}" for line in as_csv(rows).splitlines()) or " none"

    return (
        f"python -m bikeshare DATA REPORT, with these stations:{listed(stations)}\n"
        f"these trips:{listed(trips)}\nand a tariff with another price in every hour"
    )


def what_differs(mine, theirs):
    """The part of the program that lies behind the first line that differs."""
    if not mine or theirs is None:
        return ""
    if theirs.startswith(("Journeys:", "Dropped,")) or mine.startswith("Dropped,"):
        return "The trips that are dropped differ. Read the original's rules for that again."
    if theirs.startswith("Takings:"):
        return "A fare differs, or another one of two repeated trips is kept."
    is_of_a_station = re.search(r"[+-]\d+$", theirs) and mine.split() != theirs.split()
    if theirs.startswith("Distance") or is_of_a_station:
        return (
            "Does every trip get the same stations as before, and are they ranked as before? "
            "The Earth is not flat. Two stations can have the same name, or be equally near, "
            "or almost equally near."
        )
    return ""


def is_the_same(report, right, *_):
    for mine, theirs in zip_longest(report.value.split("\n"), right.split("\n")):
        got = "no such line" if mine is None else f"the line {mine!r}"
        if mine != theirs:
            report.fail(f"as in the original's report: {theirs!r}", what_differs(mine, theirs), got)


def compare(learner, cases):
    learner.compare(report_on, cases, called=described, judge=is_the_same)


def test_unusual_trips_give_the_same_report(learner):
    west, east = (52.0, 5.00499), (52.0, 5.00501)
    trips = [
        [],
        [trip(), trip("bk1", later=59, seconds=900)],
        [trip(later=59), trip(later=60)],
        [trip(), trip(later=0.5)],
        [trip(), trip("BK2", later=86_400), trip(seconds=900)],
        [trip(seconds=59), trip(seconds=60)],
        [trip(seconds=86_401), trip(seconds=86_400)],
        [trip(), trip(later=7 * 86_400), trip(later=-3600), trip(later=60, plan="member")],
        [trip(), trip(later=31 * 86_400), trip(later=365 * 86_400)],
        [trip(start=west, end=east), trip("BK2", start=east, end=east)],
        [trip(start=(52.2, 5.3), end=(51.9, 4.7))],
    ]
    twins = [("Zoo", *HERE), *TWO_STATIONS]
    one_name = [("Zoo", *HERE), ("Zoo", *THERE)]
    quoted = [("Café, north door", *HERE), ("Mill Gate", *THERE)]
    cities = [(stations, [trip()]) for stations in (twins, one_name, quoted)]
    compare(learner, [*cities, *((TWO_STATIONS, each) for each in trips)])


def some_days(random, size):
    corner = random.choice([(52, 5), (-33.9, 151.2), (64.1, -21.9), (-0.02, -0.02)])

    def place():
        return tuple(round(degrees + random.uniform(0, 0.04), 5) for degrees in corner)

    stations = [(f"Stop {name}", *place()) for name in random.sample("ABCDEFGHIJ", size + 1)]
    trips = [
        trip(
            random.choice(["BK1", "bk1", "BK10"]),
            random.choice([0, 30, 60, random.randrange(10**6)]),
            random.choice([30, 60, 61, 1200, 1201, 40_000, 90_000, random.randrange(4000)]),
            place(),
            place(),
            random.choice(["member", "visitor"]),
        )
        for _ in range(2 * size)
    ]
    return stations, trips


def test_many_other_days_give_the_same_report(learner):
    east_is_nearer = [("North", 52.008, 5.0), ("East", 52.0, 5.01)], [trip()]
    compare(learner, [east_is_nearer, *seeded(some_days, count=14, largest=6)])


def haversine(a, b):
    north, east = (math.sin(math.radians(y - x) / 2) for x, y in zip(a, b, strict=True))
    return north**2 + math.cos(math.radians(a[0])) * math.cos(math.radians(b[0])) * east**2


def between_two_stations(random, size):
    """A trip between two places, each a few centimetres nearer to another station."""
    south = [(52.0, 5.0), (-33.9, 151.2), (64.1, -21.9)][size]
    north = tuple(round(degrees + random.uniform(0.02, 0.04), 5) for degrees in south)

    def place(share):
        return tuple(round(a + share * (b - a), 7) for a, b in zip(south, north, strict=True))

    def is_south(share):
        return haversine(place(share), south) < haversine(place(share), north)

    start, end = map(place, either_side(is_south, 0, 1, gap=1e-5))
    return [("South", *south), ("North", *north)], [trip(start=start, end=end)]


def test_a_place_nearly_halfway_gets_the_same_station(learner):
    compare(learner, seeded(between_two_stations, count=3, largest=2))


def write_steady_data(folder, count, stations):
    """Different trips, from near one station to near another. Any more stations stand unused."""
    random = Random(47)

    def near(place, spread):
        return tuple(round(each + random.uniform(-spread, spread), 5) for each in place)

    unused = [(f"Stop {number}", *near(HERE, 0.3)) for number in range(stations - 2)]
    trips = [
        trip(f"BK{n % 3}", 60 * n, 600, near(HERE, 1e-3), near(THERE, 1e-3)) for n in range(count)
    ]
    write_data(folder, [*unused, *TWO_STATIONS], trips)


@contextmanager
def pools_as_threads():
    """Work that is handed to other processes is still work, so it is brought here to be counted."""

    def executor(max_workers=None, mp_context=None, initializer=None, initargs=(), **_):
        return ThreadPoolExecutor(1, "", initializer, initargs)

    def pool(processes=None, initializer=None, initargs=(), **_):
        return ThreadPool(1, initializer, initargs)

    with (
        patch("concurrent.futures.ProcessPoolExecutor", executor),
        patch("multiprocessing.Pool", pool),
    ):
        yield


def work_done(module, counts, stations):
    """For each number of trips: the hits of every line, and the number of files opened."""
    opened, found = [], []
    sys.addaudithook(lambda event, _: event == "open" and opened.append(event))
    for count in [1, *counts]:  # the first run imports the libraries
        write_steady_data("data", count, stations if found else 2)
        opened.clear()
        with pools_as_threads():
            hits = lines_run(lambda: run_package(module, "data", "report.txt"))
        work = Counter({line: hits[line] for line in hits if not POOL_FILES.search(line[0])})
        found.append((work, len(opened)))
    return found[1:]


def measured(learner, counts, stations):
    called = f"python -m bikeshare on {counts[0]} trips and on {counts[1]}, "
    called += f"with {stations:,} stations, counting its work"
    return learner.probe(called, work_done, counts, stations, seconds=20)


def growth_of_lines(work, counts):
    return Growth(work, counts, tuple(hits.total() for hits, _ in work.value), "lines of Python")


def test_stage_1_no_line_runs_four_times_as_often_for_twice_the_trips(learner):
    work = measured(learner, (25, 50), stations=2)
    (few, _), (many, _) = work.value
    cause = f"Some work is quadratic: each trip is compared with the others. {PROFILE_AGAIN}"
    for line, hits in many.most_common():
        Growth(work, (25, 50), (few[line], hits), "runs of one line").expect_linear(cause, cheap=10)


def test_stage_2_each_trip_adds_only_a_little_work(learner):
    work = measured(learner, (10, 30), stations=2)
    files = Growth(work, (10, 30), tuple(opened for _, opened in work.value), "files opened")
    files.expect_flat(f"A file is read again for every trip. {PROFILE_AGAIN}", noise=9)
    growth_of_lines(work, (10, 30)).expect_per_item_under(300, "trip", PROFILE_AGAIN)


def test_stage_3_a_larger_city_adds_little_work_to_a_trip(learner):
    lines = growth_of_lines(measured(learner, (2, 8), stations=2000), (2, 8))
    cause = f"Python visits every station for every trip. {PROFILE_AGAIN}"
    lines.expect_per_item_under(2000, "trip", cause)


def most_slowed(module):
    write_steady_data("data", 2500, stations=2)
    with pools_as_threads():
        growth = slowing_lines(lambda: run_package(module, "data", "report.txt"), module.__file__)
    return max(((factor, *place) for place, factor in growth.items()), default=(1, "", 0))


def test_stage_4_no_line_slows_down_as_the_trips_go_by(learner):
    called = "python -m bikeshare on 2,500 trips, timing each line early and late"
    slowed = learner.probe(called, most_slowed, seconds=10)
    factor, file, line = slowed.value
    slowed.expect(
        factor < 4,
        "about the same time for the last trips as for the first",
        "That line searches or copies something that grows with every trip, which is quadratic.",
        f"{Path(file).name}, line {line}, takes {factor:.0f} times as long at the end",
    )
