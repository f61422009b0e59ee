"""Converts a profile of version 1 or 2 to today's version.

Neither stored the source, though the page shows it. Version 1 did not time MPI's calls either,
so its waiting is found as it was then: from the names that a line calls.
"""

import ast
import html
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pilab.base.reading import read_text
from pilab.base.records import Fields
from pilab.measure.profile.model import Sources, StoredProfile

# mpi4py's calls that can wait for another rank, in lower case.
MPI_CALLS = {
    *("send", "ssend", "recv", "sendrecv", "sendrecv_replace", "probe", "mprobe"),
    *("barrier", "bcast", "reduce", "allreduce", "scan", "exscan", "reduce_scatter"),
    *("scatter", "scatterv", "gather", "gatherv", "allgather", "allgatherv"),
    *("alltoall", "alltoallv", "wait", "waitall", "waitany", "waitsome"),
}
MPI_OBJECTS = ("comm", "world", "mpi", "req")
QUICK_CALLS = {"print", "int", "float", "len", "str", "range"}


def _rank_to_version_2(fields: Fields) -> Fields:
    """Version 1 has a row for each line: its file, function, number, hits and seconds."""
    rows = fields["rank"]["timings"]
    added: Fields = {
        "functions": [row[:2] for row in rows],
        "timings": {f"{number}:{row[2]}": row[3:] for number, row in enumerate(rows)},
        "position": [None, None, [], 0],
        "mpi_started": None,
        "memory": None,
        "traffic": [],
        "waits": [],
        "work": [],
    }
    return {"rank": fields["rank"] | added}


def _rank_to_version_3(fields: Fields) -> Fields:
    """Version 2 writes a line as "FUNCTION:LINE", where FUNCTION counts along "functions"."""
    rank = fields["rank"]

    def line(text: str) -> list[Any]:
        function, number = map(int, text.split(":"))
        return [*rank["functions"][function], number]

    def envelope(row: list[Any]) -> list[Any]:
        return [line(row[0]), *row[1:]]

    def span(row: list[Any]) -> list[Any]:
        return [*row[:2], line(row[2]), *row[3:]]

    place, call, awaited, seconds = rank["position"]
    position = [place and line(place), call and envelope(call), [*map(envelope, awaited)], seconds]
    peak = rank["memory"]
    changed: Fields = {
        "timings": {},
        "rank": rank["number"],
        "placement": rank["seat"],
        "last_seen": position,
        "mpi_started": rank["mpi_started"] and span(rank["mpi_started"]),
        "memory": peak and [*peak[:2], {}],
        "traffic": [[envelope(row[0]), *row[1:]] for row in rank["traffic"]],
        "waits": [span(row) for row in rank["waits"]],
        "work": [span(row) for row in rank["work"]],
        "mpi_seconds": rank.get("in_mpi") or 0,
    }
    return {
        "process": rank | changed,
        "sampled_lines": [],
        "samples": [],
        "timings": [[line(key), timing] for key, timing in rank["timings"].items()],
        "memory_lines": [[line(key), size] for key, size in peak[2].items()] if peak else [],
    }


def _job_to_version_3(fields: Fields) -> Fields:
    """Until then a job was traced unless it named py-spy, and was a script or a module."""
    job = fields["job"]
    file = job.get("module_file", "")
    added = {"traced": not job["py_spy"], "kind": "module" if file else "script", "file": file}
    return {"job": job | added}


JOB_UPGRADES: list[Callable[[Fields], Fields]] = [dict, _job_to_version_3]
RANK_UPGRADES = [_rank_to_version_2, _rank_to_version_3]


def completed(profile: StoredProfile, folder: Path) -> StoredProfile:
    """Add what the records of an old profile lack, as far as its page shows it."""
    profile = replace(profile, sources=_sources_in_page(folder, profile.timed_files))
    return profile if profile.has_timeline else _with_waits_by_name(profile)


def _sources_in_page(folder: Path, files: list[str]) -> Sources:
    """The page was written after the run, and has a warning of each file edited until then."""
    page = folder / "profile.html"
    text = read_text(page) if page.is_file() else ""
    pattern = r'<h2>([^<]*)</h2>\s*<div class="scroll"><table class="source">(.*?)</table>'
    tables = re.findall(pattern, text, re.DOTALL)
    if len(tables) != len(files):
        return Sources()
    lines = {
        file: [html.unescape(cell) for cell in re.findall('<td class="code">(.*?)</td>', table)]
        for file, (name, table) in zip(files, tables, strict=True)
        if f'<p class="warning">{name} changed ' not in text
    }
    return Sources({file: kept for file, kept in lines.items() if kept})


def _with_waits_by_name(profile: StoredProfile) -> StoredProfile:
    named = {file: mpi_lines("\n".join(lines)) for file, lines in profile.sources.lines.items()}
    timed = {place for rank in profile.ranks for place in rank.timings}
    calling = {place for place in timed if place.line in named.get(place.file, ())}
    note = "This profile is from an older pilab, which knew MPI calls only by name."
    if set(profile.timed_files) - set(named):
        note += " Where the source is not known, waiting counts as Working."
    notes = [note] if len(profile.ranks) > 1 else []
    ranks = []
    for rank in profile.ranks:
        waited = sum(timing.seconds for at, timing in rank.timings.items() if at in calling)
        ranks.append(replace(rank, mpi_seconds=min(waited, rank.seconds), notes=notes))
    return replace(profile, ranks=ranks, mpi_lines=calling)


def mpi_lines(source: str) -> set[int]:
    """The lines that call MPI, going by its usual names, and compute nothing as well."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except SyntaxError:  # The page spells out control characters, such as a form feed.
        return set()
    waiting, computing = set(), set()
    for called in (call.func for call in calls):
        line = called.end_lineno or called.lineno
        if _is_mpi(called):
            waiting.add(line)
        elif not (isinstance(called, ast.Name) and called.id in QUICK_CALLS):
            computing.add(line)
    return waiting - computing


def _is_mpi(called: ast.expr) -> bool:
    if not (isinstance(called, ast.Attribute) and called.attr.lower() in MPI_CALLS):
        return False
    owner = ast.unparse(called.value).lower()
    return any(name in owner for name in MPI_OBJECTS)
