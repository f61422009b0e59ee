"""Corrects what the tracer gets wrong about a line's time, from what the samples showed."""

from collections.abc import Iterable
from pathlib import Path

from pilab.inside.profile.records import CodeLine, Timing, Timings, is_expression
from pilab.inside.profile.watcher import Watcher

NOTHING = Timing(0, 0.0)


def corrected(
    traced: Timings, sampled: Timings, marked_only: bool, watcher: Watcher
) -> tuple[Timings, list[str]]:
    """Return the lines' times, and notes for the record.

    The tracer counts a line at every level of a recursion, and not at all until it ends or while
    it awaits. It leaves out very long functions, and code that another tool loads, as pytest does.
    """
    lines, functions = dict(traced), {line[:2] for line in traced}
    untraced = set()
    for line, timing in sampled.items():
        hits, seconds = lines.get(line, NOTHING)
        if is_expression(line.function) or (marked_only and line[:2] not in functions):
            continue
        if line in watcher.recursive and line in lines:
            lines[line] = Timing(hits, timing.seconds)
        elif line in watcher.unfinished:
            lines[line] = Timing(hits + 1, max(seconds, timing.seconds))
        elif line[:2] not in functions:
            lines[line] = Timing(0, timing.seconds)
            untraced.add(Path(line.file).name)
    for line, seconds in watcher.awaiting.items():
        add_seconds(lines, {line} & traced.keys(), seconds)
    note = "Some lines of {} could not be traced. They were sampled, and have no hits."
    return lines, [note.format(name) for name in sorted(untraced)]


def add_seconds(timings: Timings, lines: Iterable[CodeLine], seconds: float) -> None:
    for line in lines:
        hits, before = timings[line]
        timings[line] = Timing(hits, max(before + seconds, 0))
