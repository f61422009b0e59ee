from dataclasses import replace

import pytest

from pilab.measure.compare.counters import Side, likely_cause, moved_counters
from pilab.measure.compare.perf_stat import EVENTS, Reading
from pilab.measure.compare.runs import TimedRun

USUAL = TimedRun(1, user_seconds=0.9, system_seconds=0.1, page_faults=2000, voluntary_switches=5)


def side(hardware=(None, None, None), **changes):
    readings = {event: Reading(value, 1) for event, value in zip(EVENTS, hardware, strict=True)}
    return Side("", [replace(USUAL, **changes)] * 8, readings)


def blamed(a, b, verdict):
    return likely_cause(a, b, moved_counters(a, b, verdict), verdict).counter


@pytest.mark.parametrize(
    ("changes", "counter"),
    [
        ({"user_seconds": 1.9}, "user_seconds"),
        ({"user_seconds": 1.9, "page_faults": 9000}, "user_seconds"),
        ({"system_seconds": 1.1}, "system_seconds"),
        ({"system_seconds": 1.1, "page_faults": 90_000}, "page_faults"),
        ({"system_seconds": 1.1, "page_faults": 100}, "system_seconds"),
        ({"system_seconds": 1.1, "peak_bytes": 2_000_000_000}, "peak_bytes"),
        ({"voluntary_switches": 900}, "voluntary_switches"),
        ({"disk_faults": 900, "voluntary_switches": 900}, "disk_faults"),
        ({}, "cores_busy"),
    ],
)
def test_the_lost_second_is_followed_to_its_counter_whichever_side_lost_it(changes, counter):
    slow = side(seconds=2, **changes)
    assert blamed(side(), slow, "slower") == blamed(slow, side(), "faster") == counter


def test_a_crowded_machine_does_not_turn_computing_into_waiting():
    assert blamed(side(seconds=10), side(seconds=20, user_seconds=1.9), "slower") == "user_seconds"


def test_hardware_counters_tell_more_work_from_slower_work():
    fast = side((3e9, 6e9, 1e6))
    for hardware, counter in [
        ((6e9, 12e9, 2e6), "instructions"),
        ((6e9, 6e9, 9e6), "cache-misses"),
    ]:
        assert blamed(fast, side(hardware, seconds=2, user_seconds=1.9), "slower") == counter


def test_without_a_verdict_memory_can_move_but_times_and_small_counts_cannot():
    other = side(user_seconds=1.3, peak_bytes=1e8, voluntary_switches=50)
    assert list(moved_counters(side(), other, "no clear difference")) == ["peak_bytes"]


def test_on_macos_no_cause_is_drawn_from_the_kind_of_switch(monkeypatch):
    monkeypatch.setattr("sys.platform", "darwin")
    sleepy = side(seconds=2, forced_switches=1000)
    assert blamed(side(), sleepy, "slower") == "cores_busy"
    assert "switches" in moved_counters(side(), sleepy, "slower")
