"""Turns what the sampler counted into samples that add up to the process's time."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import takewhile

from pilab.inside import is_ours
from pilab.inside.mpi.interceptor import mpi_call_in
from pilab.inside.private.cpython import is_import_machinery, is_program_runner
from pilab.inside.private.multiprocessing import waits_for_a_task
from pilab.inside.private.numba import is_compiling
from pilab.inside.profile.records import (
    MPI_FILE,
    Activity,
    CodeLine,
    ProcessRecord,
    Sample,
    Stack,
    Timing,
    Timings,
    is_expression,
)
from pilab.inside.profile.sampler import Sampler, Tally

CORE_WAIT_ERROR = 0.2  # A line may have waited for a core this much longer than its ticks suggest.


@dataclass
class _Part:
    stack: Stack  # as it is shown
    activity: Activity
    own_line: CodeLine | None
    tally: Tally
    seconds: float = 0


def shared_out(sampler: Sampler, record: ProcessRecord) -> list[Sample]:
    """Share out the record's seconds. The time of threads that worked beside it is added."""
    owns = sampler.locator.owns
    parts = [
        _part(stack, tally, owns, bool(record.worker))
        for stack, tally in sampler.tallies.copy().items()
    ]
    ticked = sum(part.tally.ticked for part in parts)
    blocked = max(record.seconds - ticked - (record.core_wait or 0), 0)
    outside_mpi = [part for part in parts if part.activity != "mpi"]
    parts += _share_outside_mpi(outside_mpi, record.seconds - record.mpi_seconds, blocked)
    parts += _share_mpi([part for part in parts if part.activity == "mpi"], record)
    # A thread that only sleeps beside the main one costs nothing.
    explained = ticked + sum(part.seconds for part in parts if part.tally.in_thread)
    beside = [part.tally.beside for part in parts]
    _add(parts, beside, min(max((record.processor_seconds or 0) - explained, 0), sum(beside)))
    return _merged(parts)


def _part(stack: Stack, tally: Tally, owns: Callable[[str], bool], in_worker: bool) -> _Part:
    called = list(takewhile(lambda line: not owns(line.file), stack))
    # What an installed package does as it is imported is not work, even if it is included.
    installed = takewhile(lambda line: "site-packages" in line.file or not owns(line.file), stack)
    shown = [
        line
        for line, caller in zip(stack, [*stack[1:], None], strict=False)
        if not (_is_hidden(line.file) or _is_part_of(line, caller))
    ]
    own_line = next((line for line in shown if owns(line.file)), None)
    activity: Activity = "work"
    if name := mpi_call_in(called):
        activity = "mpi"
        shown.insert(0, CodeLine(MPI_FILE, name, 0))
    elif any(is_compiling(line.file, line.function) for line in called):
        activity = "compile"
    elif any(is_import_machinery(line.file) for line in installed):
        activity = "import"
    elif in_worker and not own_line and shown and waits_for_a_task(shown[0].file):
        activity = "idle"
    return _Part(tuple(shown), activity, own_line, tally)


def _is_hidden(file: str) -> bool:
    return is_ours(file) or is_import_machinery(file) or is_program_runner(file)


def _is_part_of(line: CodeLine, caller: CodeLine | None) -> bool:
    """Say whether this is a comprehension or a lambda on its caller's own line."""
    if caller is None or not is_expression(line.function):
        return False
    return (line.file, line.line) == (caller.file, caller.line)


def _add(parts: list[_Part], weights: Iterable[float], seconds: float) -> bool:
    """Share the seconds among the parts by these weights, and say whether any had weight."""
    weights = list(weights)
    if total := sum(weights):
        for part, weight in zip(parts, weights, strict=True):
            part.seconds += seconds * weight / total
    return bool(total)


def _share_outside_mpi(parts: list[_Part], seconds: float, blocked: float) -> list[_Part]:
    """Return a part for the time that nothing was seen of, if there is any.

    Processor time goes by the ticks, and so does waiting for a core. The time in which the thread
    was blocked goes to the lines that the looks saw for longer than the ticks explain.
    """
    ticks = [part.tally.ticked for part in parts]
    blocked = max(min(blocked, seconds - sum(ticks)), 0) if any(ticks) else seconds
    _add(parts, ticks, seconds - blocked)
    still: dict[CodeLine | None, float] = defaultdict(float)
    unexplained: dict[CodeLine | None, float] = defaultdict(float)
    for part in parts:
        core_wait = max(part.seconds - part.tally.ticked, 0)
        still[part.own_line] += part.tally.seen_still
        unexplained[part.own_line] += part.tally.seen - part.seconds - CORE_WAIT_ERROR * core_wait
    kept = {line: min(max(unexplained[line] / still[line], 0), 1) for line in still if still[line]}
    waits = [part.tally.seen_still * kept.get(part.own_line, 0) for part in parts]
    if _add(parts, waits, blocked) or _add(parts, (part.tally.seen for part in parts), blocked):
        return []
    return [_Part((), "work", None, Tally(), blocked)]


def _share_mpi(parts: list[_Part], record: ProcessRecord) -> list[_Part]:
    """Give each line the time that its calls took. Return parts for calls that no sample saw."""
    timed: dict[tuple[str, int], list[tuple[float, CodeLine, str]]] = defaultdict(list)
    for each in record.traffic:
        line = each.call.code_line
        timed[line.file, line.line].append((each.seconds, line, each.call.name))
    sampled = defaultdict(list)
    for part in parts:
        if line_there := part.own_line or next(iter(part.stack[1:]), None):
            sampled[line_there.file, line_there.line].append(part)
    # The calls of several threads can overlap.
    scale = record.mpi_seconds / (sum(each.seconds for each in record.traffic) or 1)
    unsampled = []
    for where, calls in timed.items():
        seconds, there = scale * sum(call[0] for call in calls), sampled[where]
        if not _add(there, (part.tally.ticked + part.tally.seen for part in there), seconds):
            _, line, name = max(calls)
            stack = (CodeLine(MPI_FILE, name, 0), line)
            unsampled.append(_Part(stack, "mpi", line, Tally(), seconds))
    return unsampled


def _merged(parts: list[_Part]) -> list[Sample]:
    alike = defaultdict(list)
    for part in parts:
        alike[part.stack, part.activity].append(part)
    samples = []
    for (stack, activity), group in alike.items():
        seconds, ticked = sum(p.seconds for p in group), sum(p.tally.ticked for p in group)
        in_thread = any(part.tally.in_thread for part in group)
        sightings = sum(part.tally.sightings for part in group)
        if seconds or sightings:
            processor = None if in_thread else round(ticked, 6)
            samples.append(Sample(stack, activity, round(seconds, 6), processor, sightings))
    return samples


def line_timings(samples: list[Sample], owns: Callable[[str], bool]) -> Timings:
    """Return the time of each of the user's lines, with all that it calls."""
    timings: Timings = {}
    for sample in samples:
        for line in {line for line in sample.stack if line.line and owns(line.file)}:
            hits, seconds = timings.get(line, (0, 0))
            timings[line] = Timing(hits + sample.sightings, seconds + sample.seconds)
    return timings
