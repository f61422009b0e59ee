"""Lays sampled call stacks out as the boxes of a flame graph, and exports them for other tools."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pilab.base.storage import write_whole
from pilab.inside.profile.records import CodeLine, ProcessRecord, process_file
from pilab.measure.profile.report.tables import Tables

Paths = dict[tuple[CodeLine, ...], float]  # the seconds of each stack, outermost call first

LEAST_SHARE = 0.002  # narrower boxes could not be seen
MOST_DEPTH = 40


@dataclass(frozen=True)
class Box:
    """A line that was running, under its caller. `left` and `width` are shares of the whole."""

    code_line: CodeLine
    depth: int
    left: float
    width: float
    seconds: float


def call_paths(tables: Tables, processes: list[ProcessRecord]) -> Paths:
    """Add up the processes' stacks, each from its first line of the user's own."""
    paths: Paths = defaultdict(float)
    for process in processes:
        for sample in process.samples:
            if processes[1:] and tables.costs.waits_for_workers(process, sample):
                continue  # The workers' own stacks show that time.
            if sample.stack and sample.seconds and sample.activity != "idle":
                path = sample.stack[::-1]
                own = [at for at, line in enumerate(path) if tables.costs.owns(line.file)] or [0]
                # Imports and compiling go very deep, and only their first step is of interest.
                end = own[-1] + 2 if sample.activity in ("import", "compile") else None
                paths[path[own[0] : end]] += sample.seconds
    return paths


def write_folded(tables: Tables, folder: Path) -> None:
    """Write each process's stacks in the format of flamegraph.pl, counted in milliseconds."""
    for process in tables.processes:
        rows = [
            ";".join(f"{at.function} ({at.file}:{at.line})".replace(";", ",") for at in path)
            + f" {round(1000 * seconds)}\n"
            for path, seconds in call_paths(tables, [process]).items()
            if round(1000 * seconds)
        ]
        file = process_file(folder, process.rank, "folded", process.worker)
        write_whole(file, "".join(rows).encode(errors="replace"))


def flame_boxes(stacks: Paths) -> list[Box]:
    total = sum(stacks.values())
    boxes = []

    def lay_out(members: list[tuple[CodeLine, ...]], depth: int, left: float) -> None:
        by_place = defaultdict(list)
        for stack in members:
            if depth < min(len(stack), MOST_DEPTH):
                by_place[stack[depth]].append(stack)
        for place, group in sorted(by_place.items()):
            seconds = sum(stacks[stack] for stack in group)
            if seconds >= LEAST_SHARE * total:
                boxes.append(Box(place, depth, left / total, seconds / total, seconds))
                lay_out(group, depth + 1, left)
            left += seconds

    lay_out(list(stacks), 0, 0)
    return boxes
