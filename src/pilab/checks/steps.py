"""Watches the lines of Python that an action runs, for evidence that load cannot change."""

import sys
import threading
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable
from types import FrameType
from typing import Any

FileLine = tuple[str, int]  # a file, and a line's number
LEAST_HITS = 400  # so that the first and last twentieth of a line's hits say something


def _traced(action: Callable[[], object], trace: Callable[..., Any]) -> None:
    before, on_threads = sys.gettrace(), threading.gettrace()
    threading.settrace(trace)
    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
        threading.settrace(on_threads)


def lines_run(action: Callable[[], object]) -> Counter[FileLine]:
    """Count how often each line ran, in libraries and new threads too.

    Each turn of a comprehension counts. Compiled code and other processes do not.
    """
    hits: Counter[FileLine] = Counter()

    def note(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            hits[frame.f_code.co_filename, frame.f_lineno] += 1
        return note

    _traced(action, note)
    return hits


def bytes_made(action: Callable[[], object]) -> int:
    """Add up the new memory that each line takes, even if it is freed again at once.

    That shows a copy in compiled code, which runs no lines and need not raise the peak.
    """
    total = held = 0

    def note(*_: object) -> Any:
        nonlocal total, held
        now, peak = tracemalloc.get_traced_memory()
        total, held = total + peak - held, now
        tracemalloc.reset_peak()
        return note

    tracemalloc.start()
    try:
        _traced(action, note)
    finally:
        tracemalloc.stop()
    return total


def slowing_lines(action: Callable[[], object], folder: str) -> dict[FileLine, float]:
    """Measure how many times slower each busy line under the folder is late in the run.

    That shows a search in compiled code, which runs no lines. A hit lasts microseconds and a busy
    machine spoils few of them, so the lower quartile of early and of late hits is steady.
    """
    spans: defaultdict[tuple[str, int, int], list[int]] = defaultdict(list)
    running: list[int] = []
    since = 0

    def note(frame: FrameType, event: str, _: object) -> Any:
        nonlocal running, since
        running.append(time.perf_counter_ns() - since)
        going_on = frame.f_back if event == "return" and frame.f_back else frame
        running = spans[going_on.f_code.co_filename, going_on.f_lineno, going_on.f_lasti]
        since = time.perf_counter_ns()
        return note

    _traced(action, note)
    growth: dict[FileLine, float] = {}
    for (file, line, _), times in spans.items():
        if len(times) >= LEAST_HITS and file.startswith(folder):
            count = len(times) // 20
            early, late = (sorted(part)[count // 4] for part in (times[:count], times[-count:]))
            growth[file, line] = max(growth.get((file, line), 0), late / max(early, 1))
    return growth
