"""How the profiler shares out time, with the clock and the moments of its looks given."""

import asyncio
import sys
import threading
from types import SimpleNamespace

import pytest

from pilab.inside.machine import Placement
from pilab.inside.mpi.catalogue import Method
from pilab.inside.profile.call_timer import CallUnderWay
from pilab.inside.profile.corrections import corrected
from pilab.inside.profile.frames import Locator
from pilab.inside.profile.ledger import Address, Ledger
from pilab.inside.profile.records import (
    CodeLine,
    Job,
    LastSeen,
    ProcessRecord,
    RecordedCall,
    Timing,
    Traffic,
)
from pilab.inside.profile.sampler import TICK_SECONDS, Sampler, Tally
from pilab.inside.profile.shares import line_timings, shared_out
from pilab.inside.profile.watcher import Watcher
from tests.support.profiles import line

JOB = Job("job.py", [], "/project", 1, traced=True)
LINE = line(1)
IMPORTING = CodeLine("<frozen importlib._bootstrap>", "_find_and_load", 1)


@pytest.fixture
def watcher():
    locator = Locator(JOB)
    return Watcher(locator, Ledger(threading.get_ident(), locator.owns), Sampler(locator))


def run_script(source, **names):
    exec(compile(source, JOB.path, "exec"), names)


def samples_of(sampler, seconds, **fields):
    return shared_out(sampler, ProcessRecord(0, Placement("", "", []), seconds, {}, **fields))


def seconds_by_line(watcher, seconds, traced=None):
    timings = line_timings(samples_of(watcher.sampler, seconds), JOB.owns)
    if traced is not None:
        timings, _ = corrected(traced, timings, False, watcher)
    return {at.line: pytest.approx(timing.seconds) for at, timing in timings.items()}


def test_a_long_call_does_not_rob_the_brief_work_after_it(watcher, monkeypatch):
    """The ticks come at 0.9 and then every period, and the call is always under way for two."""
    clock = [0.0]
    monkeypatch.setattr("pilab.inside.profile.sampler.thread_time", lambda: clock[0])

    def tick(periods):
        clock[0] = periods * TICK_SECONDS
        watcher.sampler._tick(0, sys._getframe(1))

    run_script("for n in range(0, 30, 3):\n    tick(n + 2.8)\n    tick(n + 2.9)", tick=tick)
    assert seconds_by_line(watcher, 30 * TICK_SECONDS) == {2: 0.08, 3: 0.04}


def test_work_goes_by_the_ticks_and_waiting_by_the_looks(watcher):
    """The looks took line 1 for line 2, which releases the interpreter's lock. Line 3 sleeps."""
    watcher.sampler.tallies = {
        (line(1),): Tally(ticked=1),
        (line(2),): Tally(ticked=1, seen=2),
        (line(3),): Tally(seen=2, seen_still=2),
    }
    assert seconds_by_line(watcher, 4) == {1: 1, 2: 1, 3: 2}


def test_waiting_for_a_core_stretches_the_work_and_not_the_sleep(watcher):
    watcher.sampler.tallies = {
        (line(1),): Tally(ticked=1, seen=3, seen_still=2),
        (line(3),): Tally(seen=2, seen_still=2),
    }
    samples = samples_of(watcher.sampler, 5, core_wait=2)
    assert [(each.seconds, each.processor_seconds) for each in samples] == [(3, 1), (2, 0)]


def test_a_line_that_both_works_and_waits_gets_all_of_its_waiting(watcher):
    watcher.sampler.tallies = {
        (line(1),): Tally(ticked=1, seen=2, seen_still=1),
        (line(2),): Tally(seen=1, seen_still=1),
    }
    assert seconds_by_line(watcher, 3) == {1: 2, 2: 1}


def test_a_call_that_computes_during_a_look_gets_none_of_the_sleep_before_it(watcher):
    sampler = watcher.sampler
    sampler.tallies = {(line(2),): Tally(ticked=1), (line(3),): Tally(ticked=1)}
    sampler.add_look([(line(1),)], [], 0, 2, computes=False)
    sampler.add_look([(line(3),)], [], 2, 2, computes=True)
    assert seconds_by_line(watcher, 4) == {1: 2, 2: 1, 3: 1}


def test_the_samples_add_up_whatever_was_missed(watcher):
    assert [each[:3] for each in samples_of(watcher.sampler, 11)] == [((), "work", 11)]
    watcher.sampler.tallies = {(IMPORTING, line(1)): Tally(ticked=1), (line(2),): Tally(ticked=1)}
    waited = [Traffic(RecordedCall(line(3), "recv"), 1, 0, 9)]
    samples = samples_of(watcher.sampler, 11, mpi_seconds=9, traffic=waited)
    assert [(each.stack[-1].line, each.activity, each.seconds) for each in samples] == [
        (1, "import", 1),
        (2, "work", 1),
        (3, "mpi", 9),
    ]


@pytest.mark.parametrize(("processor", "added"), [(1, 0), (1.5, 0.5), (9, 1)])
def test_a_thread_beside_the_main_one_counts_as_far_as_it_computed(watcher, processor, added):
    watcher.sampler.tallies = {(line(1),): Tally(ticked=1), (line(2),): Tally(beside=1)}
    samples = samples_of(watcher.sampler, 1, processor_seconds=processor)
    assert sum(each.seconds for each in samples) == 1 + added


@pytest.mark.interpreter
def test_a_recursive_line_counts_once_and_an_unfinished_one_counts_already(watcher):
    source = "def down(n):\n    if n:\n        down(n - 1)\n    else:\n        look(0, 2)\ndown(9)"
    run_script(source, look=watcher.look)
    traced = {CodeLine(LINE.file, "down", 3): Timing(9, 18.0)}
    assert seconds_by_line(watcher, 2, traced) == seconds_by_line(watcher, 2) == {3: 2, 5: 2, 6: 2}


@pytest.mark.interpreter
def test_an_await_counts_once_however_many_tasks_wait_there(watcher):
    source = """async def fetch():
    await asyncio.Event().wait()
async def main():
    tasks = [asyncio.create_task(fetch()) for _ in range(20)]
    await asyncio.sleep(0)
    look(0, 3)
asyncio.run(main())"""
    run_script(source, asyncio=asyncio, look=watcher.look)
    traced = {CodeLine(LINE.file, "fetch", 2): Timing(20, 0)}
    assert seconds_by_line(watcher, 3, traced) == {2: 3, 6: 3, 7: 3}


def test_a_daemon_that_sleeps_takes_none_of_the_time_of_the_threads_at_work(watcher, monkeypatch):
    daemon = SimpleNamespace(ident=1, daemon=True)
    monkeypatch.setattr(threading, "enumerate", lambda: [daemon])
    assert watcher._at_work({1: (line(1),), 2: (line(2),)}) == [(line(2),)]
    assert watcher._at_work({1: (line(3),), 2: (line(2),)}) == [(line(3),), (line(2),)]


def test_waiting_for_a_library_thread_that_is_in_mpi_is_a_wait_on_the_main_line(watcher):
    call = CallUnderWay(
        Address(CodeLine("/lib.py", "f", 9), Method(None, "Comm", "recv", "receive", print)), 0, ()
    )
    main, looked = threading.get_ident(), threading.Event()

    def look_once_main_waits():
        while sys._current_frames()[main].f_code is not threading.Condition.wait.__code__ or (
            not watcher.locator.own_lines(sys._current_frames()[main])
        ):
            looked.wait(0.001)
        watcher.look(0, 4)
        looked.set()

    watcher.call_timer = SimpleNamespace(
        under_way=lambda thread: None if thread == main else call, last_seen=lambda _: LastSeen()
    )
    threading.Thread(target=look_once_main_waits).start()
    run_script("looked.wait(20)", looked=looked)
    assert watcher.ledger.seconds == 4
    assert [(span.code_line, span.call) for span in watcher.ledger.timeline.spans()] == [
        (LINE, "recv")
    ]


@pytest.mark.parametrize(
    ("gap", "processor", "waited"),
    [(1e-6, 1e-6, 1e-5), (0.1, 1e-4, 1.0), (0.1, 0.05, 0), (1.0, 1e-4, 0)],
    ids=["spinning", "napping", "computing", "asleep for long"],
)
def test_the_time_between_polls_is_waiting_unless_it_was_used(gap, processor, waited, monkeypatch):
    ledger = Ledger(threading.get_ident(), lambda file: True)
    site = ledger.site(Address(LINE, None), ledger.local.thread)
    for n in range(11):
        monkeypatch.setattr("pilab.inside.profile.ledger.thread_time", lambda n=n: n * processor)
        ledger.add_poll(site, 1 + n * gap, 1 + n * gap, failed=n < 10)
    assert ledger.seconds == pytest.approx(waited)
    assert sum(seconds for _, _, seconds in ledger.log) == pytest.approx(waited)
