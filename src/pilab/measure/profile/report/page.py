"""Writes a profile as one HTML page that needs no other file and no network."""

import base64
import hashlib
from pathlib import Path
from typing import Any

from pilab.base.storage import write_whole
from pilab.base.templates import templates_in
from pilab.base.text import printable
from pilab.inside.profile.records import MPI_FILE, CodeLine, Span
from pilab.measure.profile.report.flame import Box, call_paths, flame_boxes
from pilab.measure.profile.report.lanes import lanes_of
from pilab.measure.profile.report.layout import ReportLayout
from pilab.measure.profile.report.messages import messages_between
from pilab.measure.profile.report.summary import Summary

PAGE_FILE = "profile.html"
MOST_FLAMES = 32  # with more ranks, those that worked longest get a graph of their own


def flame_graphs(summary: Summary) -> dict[str, list[Box]]:
    """Return a graph of all processes together, and one of each."""
    if not summary.costs.total:
        return {}
    graphs = {"The whole program": flame_boxes(call_paths(summary, summary.processes))}
    busiest = sorted(summary.processes, key=lambda p: p.mpi_seconds + p.idle - p.seconds)
    drawn = {process.label for process in busiest[:MOST_FLAMES]} if busiest[1:] else set()
    for process in summary.processes:
        if process.label in drawn:
            name = summary.who(process)
            graphs[name[0].upper() + name[1:]] = flame_boxes(call_paths(summary, [process]))
    return graphs


def timeline_data(summary: Summary) -> dict[str, Any]:
    """What page.js draws. A span is its start, its seconds, its index in "labels" and `merged`."""
    labels: dict[tuple[CodeLine, str], int] = {}

    def packed(spans: list[Span]) -> list[list[float]]:
        return [
            [round(start, 7), round(seconds, 7), labels.setdefault((at, call), len(labels)), merged]
            for start, seconds, at, call, merged in spans
        ]

    timeline = lanes_of(summary.processes)
    lanes = [
        {
            "name": summary.who(lane.process),
            "worker": bool(lane.process.worker),
            "start": lane.start,
            "seconds": lane.seconds,
            "waits": packed(lane.waits),
            "work": packed(lane.work),
        }
        for lane in timeline
    ]
    files = {file: number for number, file in enumerate(summary.timed_files)}
    described = [
        {
            "call": call,
            "line": f"line {name}" if (name := summary.brief(place)).isdecimal() else name,
            "where": summary.at(place),
            "source": summary.sources.text_at(place)[:200],
            "anchor": f"f{files.get(place.file)}-{place.line}",
        }
        for place, call in labels
    ]
    return {"lanes": lanes, "labels": described, "messages": messages_between(timeline)}


def write_page(summary: Summary, folder: Path) -> None:
    templates = templates_in(Path(__file__).parent)
    script = Path(__file__).with_suffix(".js").read_text()
    page = templates.get_template("page.html").render(
        summary=summary,
        warnings=[*filter(None, [summary.end.failure]), *summary.busy(), *summary.warnings()],
        row_at={(row.code_line.file, row.code_line.line): row for row in summary.rows},
        file_numbers={file: number for number, file in enumerate(summary.timed_files)},
        flames=flame_graphs(summary),
        timeline=timeline_data(summary),
        tables=ReportLayout(summary, whole=True).all(),
        mpi_file=MPI_FILE,
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    write_whole(folder / PAGE_FILE, printable(page).encode())
