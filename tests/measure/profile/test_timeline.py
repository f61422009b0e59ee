"""The bounded timeline, and the trace that is made of it."""

import itertools
import json
import random
from collections import Counter

import pytest

from pilab.inside.profile.records import Span
from pilab.inside.profile.timeline import Timeline
from pilab.measure.profile.report.lanes import lanes_of
from pilab.measure.profile.report.trace import write_trace
from tests.support.profiles import line, made_up_rank, made_up_summary


def many_spans(seed, count):
    rng, now = random.Random(seed), 100.0
    for number in range(count):
        seconds = 5.0 if number == count // 2 else rng.expovariate(1e4)
        yield Span(
            now := now + 2e-6 + rng.expovariate(1e4), seconds, line(rng.randrange(4)), "Send"
        )
        now += seconds


@pytest.mark.parametrize("seed", range(3))
def test_it_stays_small_and_keeps_its_totals_its_order_and_its_long_waits(seed):
    added = list(many_spans(seed, 10_000))
    kept = Timeline(added, most=200).spans()
    assert 20 < len(kept) <= 200
    assert all(one.end <= following.start for one, following in itertools.pairwise(kept))
    assert kept[-1].end <= added[-1].end + 1e-9 and added[5000] in kept
    totals = [Counter(), Counter()]
    for total, spans in zip(totals, (added, kept), strict=True):
        for span in spans:
            total.update({span.code_line: span.seconds, "calls": span.merged})
    assert totals[1] == pytest.approx(totals[0])


def test_until_it_is_full_nothing_is_changed():
    added = list(many_spans(0, 100))
    assert Timeline(added).spans() == added


def test_more_lines_than_room_each_keep_a_span():
    kept = Timeline((Span(n, 0.5, line(n % 50)) for n in range(500)), most=10).spans()
    assert len({span.code_line for span in kept}) == 50 and len(kept) <= 100


def test_machines_whose_clocks_differ_are_matched_where_mpi_started():
    ranks = [
        made_up_rank(0, machine="a", started=10, mpi_started=Span(10.5, 1.5, line(1), "Init")),
        made_up_rank(1, machine="b", started=900, mpi_started=Span(900.5, 0.5, line(1), "Init")),
    ]
    assert [(lane.start, lane.waits[0].end) for lane in lanes_of(ranks)] == [(0, 2), (1, 2)]


def test_the_trace_has_a_process_for_each_rank_and_no_slices_that_overlap(tmp_path):
    waits = list(many_spans(1, 300))
    ranks = [made_up_rank(n, 6.0, waits=waits, work=[Span(100, 1, line(9))]) for n in range(2)]
    write_trace(made_up_summary(ranks), tmp_path)
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = [event["args"]["name"] for event in events if event["name"] == "process_name"]
    assert names == ["rank 0 on node0", "rank 1 on node1"]
    slices = [event for event in events if event["ph"] == "X"]
    assert Counter(event["name"] for event in slices) == {"Send": 600, "job.py:9": 2}
    assert max(event["dur"] for event in slices) == pytest.approx(5e6, abs=1)
    for one, following in itertools.pairwise(slices):
        assert one["tid"] != following["tid"] or one["ts"] + one["dur"] <= following["ts"]
