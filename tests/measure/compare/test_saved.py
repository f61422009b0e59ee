import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from pilab.base.errors import PilabError
from pilab.cli.compare import report
from pilab.measure.compare.counters import Side
from pilab.measure.compare.perf_stat import EVENTS, Reading
from pilab.measure.compare.runs import TimedRun
from pilab.measure.compare.saved import (
    MEASUREMENT,
    Measurement,
    load,
    save,
    speedup_since,
    warnings,
)
from pilab.measure.compare.summary import summarise_day, summarise_days


def day(seconds, machine=1, busy=1):
    jitter = [1 + step / 500 for step in range(20)]
    runs = [TimedRun(seconds * each, seconds * each * busy) for each in jitter]
    yardstick = [
        TimedRun(0.02 * machine * each, 0.02 * machine * each) for each in reversed(jitter)
    ]
    side = Side("job", runs, dict.fromkeys(EVENTS, Reading(reason="none here")))
    return Measurement(side, yardstick, "2024-01-01", {"cores": "4"}, {"numpy": "2.0"}, "x", ["x"])


@pytest.mark.parametrize(
    ("today", "verdict"),
    [
        (day(1.2), "slower"),
        (day(0.8), "faster"),
        (day(1.03), "no clear difference"),
        (day(1.4, machine=1.4), "no clear difference"),
        (day(1.0, machine=0.7), "no clear difference"),
        (day(2.0, machine=1.4), "slower"),
    ],
)
def test_a_change_in_the_machine_is_not_blamed_on_the_program(today, verdict):
    assert speedup_since(day(1), today).verdict == verdict


@pytest.mark.parametrize("machine", [1, 1.3])
def test_a_slow_down_of_the_size_that_is_promised_is_found(machine):
    found = summarise_days(day(1), day(machine, machine))
    assert f"{found.detectable:.0%} or more" in found.warnings[-1]
    slowed = day(machine * (1 + found.detectable), machine)
    assert speedup_since(day(1), slowed).verdict == "slower"


def unsteady(runs):
    steady = day(1)
    side = replace(steady.side, runs=[TimedRun(3 ** (n % 3)) for n in range(runs)])
    return replace(steady, side=side, yardstick=steady.yardstick[:runs])


@pytest.mark.parametrize(
    ("found", "told"),
    [
        (summarise_day(unsteady(3)), "3 saved runs are too few .* Save again with --runs 20"),
        (summarise_days(unsteady(3), day(1)), "3 saved runs are too few .* Save again"),
        (summarise_days(day(1), unsteady(3)), "Today's 3 runs are too few .* Compare again"),
        (summarise_day(unsteady(20)), "vary too much .* machine is quiet"),
    ],
    ids=["saving", "few saved", "few today", "unsteady"],
)
def test_runs_that_can_find_nothing_say_so_and_promise_no_figure(found, told, capsys):
    assert re.search(told, found.warnings[-1])
    report.show(found)
    assert "%" not in capsys.readouterr().out


def test_a_slow_down_that_could_hide_is_not_called_no_difference(capsys):
    report.show(summarise_days(day(1), day(1.2, machine=1.2)))
    printed = " ".join(capsys.readouterr().out.split())
    assert "Verdict: cannot tell. B may be the same as A, or it may take up to 26%" in printed
    assert "--against REVISION" in printed


def test_a_slow_machine_is_no_excuse_for_a_command_that_sleeps():
    assert speedup_since(day(1, busy=0.01), day(1.3, machine=1.4, busy=0.01)).verdict == "slower"


def test_each_difference_of_machine_or_version_is_named():
    assert warnings(day(1), day(2)) == []
    assert warnings(day(1), replace(day(1), machine={"cores": "2"}, versions={})) == [
        "The machine differs: cores was 4, now 2.",
        "Versions differ: numpy was 2.0, now absent.",
    ]


def test_a_measurement_of_three_runs_shows_only_a_large_change():
    def short(measurement):
        side = replace(measurement.side, runs=measurement.side.runs[:3])
        return replace(measurement, side=side, yardstick=measurement.yardstick[:3])

    assert speedup_since(short(day(1)), short(day(2))).verdict == "slower"
    assert speedup_since(short(day(1)), day(1.02)).verdict == "no clear difference"


def test_memory_saved_for_the_largest_process_is_not_set_against_a_whole_tree():
    old = load(Path(__file__).with_name("measurement_1.json"))
    today = replace(old, side=replace(old.side, tree_bytes=10**9), adds_up_memory=True)
    found = summarise_days(old, today)
    assert (found.verdict, found.moved, old.result) == ("no clear difference", [], ["7"])
    assert "largest process" in found.warnings[0]


@pytest.mark.parametrize(("system", "adds_up"), [("Linux 6.1", True), ("Darwin 24.0", False)])
def test_a_measurement_of_the_second_release_opens_whole(system, adds_up):
    stored = json.loads(Path(__file__).with_name("measurement_1_of_0.2.0.json").read_text())
    stored["machine"]["system"] = system
    old = MEASUREMENT.from_fields(stored, "old.json")
    assert MEASUREMENT.as_fields(old)["side"] == stored["side"]
    assert old.adds_up_memory == adds_up
    assert old.machine["memory"] == stored["machine"]["memory"].replace("GB", "GiB")


def test_what_is_saved_comes_back_and_what_was_there_is_kept(tmp_path):
    path = tmp_path / "before.json"
    assert save(path, day(1)) is None
    kept = save(path, day(2))
    assert (load(kept), load(path)) == (day(1), day(2))


@pytest.mark.parametrize(
    ("change", "told"),
    [
        ({"version": 3}, "newer pilab"),
        ({"format": "other"}, "not a pilab measurement"),
        ({"yardstick": []}, "wrong number of runs"),
        ({"yardstick": [{"seconds": 0}] * 20}, "seconds"),
        ({"yardstick": [{"seconds": float("nan")}] * 20}, "seconds"),
        ({"side": {}}, "missing required field"),
        ({"machine": 3}, "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused(change, told, tmp_path):
    save(path := tmp_path / "before.json", day(1))
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(PilabError, match=told):
        load(path)
