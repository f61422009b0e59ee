"""Writes the timeline in the Trace Event Format, which Perfetto opens."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pilab.base.storage import write_whole
from pilab.inside.profile.records import Span
from pilab.measure.profile.report.lanes import Lane, lanes_of
from pilab.measure.profile.report.summary import Summary

TRACE_FILE = "trace.json"
VERSION = 2


def write_trace(summary: Summary, folder: Path) -> None:
    events = [
        event
        for number, lane in enumerate(lanes_of(summary.processes), 1)
        for event in _events(lane, number, summary)
    ]
    about = {"format": "pilab-profile-trace", "version": VERSION, "title": summary.title}
    trace = {"traceEvents": events, "displayTimeUnit": "ms", "otherData": about}
    write_whole(folder / TRACE_FILE, json.dumps(trace, separators=(",", ":")).encode())


def _events(lane: Lane, number: int, summary: Summary) -> Iterator[dict[str, Any]]:
    """Each process gets two tracks, since the slices of one track may not overlap."""
    calls, lines = 2 * number, 2 * number + 1
    for kind, track, value in (
        ("process_name", calls, {"name": str(lane.process)}),
        ("process_sort_index", calls, {"sort_index": number}),
        ("thread_name", calls, {"name": "In MPI"}),
        ("thread_name", lines, {"name": "Working (sampled)"}),
    ):
        yield {"ph": "M", "name": kind, "pid": number, "tid": track, "args": value}
    for track, spans in ((calls, lane.waits), (lines, lane.work)):
        free = 0
        for span in spans:
            # Whole microseconds: a reader that rounds fractions would find overlaps.
            start = max(round(span.start * 1e6), free)
            free = max(round(span.end * 1e6), start)
            times = {"ts": start, "dur": free - start}
            yield {"ph": "X", "pid": number, "tid": track, **times, **_naming(span, summary)}


def _naming(span: Span, summary: Summary) -> dict[str, Any]:
    where = f"{summary.name_of(span.code_line.file)}:{span.code_line.line}"
    details = {"line": where, "source": summary.sources.text_at(span.code_line)[:80]}
    added = {"added_up": span.merged} if span.merged > 1 else {}
    return {
        "name": span.call or where,
        "cat": "mpi" if span.call else "work",
        "args": details | added,
    }
