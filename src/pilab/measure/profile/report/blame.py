"""Finds which rank another was waiting for, and on which line that rank was working meanwhile.

Time is cut into slices. In each, a rank is to blame for as much of the wait as it worked longer
than the waiter did. That holds for one long wait, and for a million that are too brief to sample.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pilab.inside.profile.records import CodeLine, ProcessRecord, Span
from pilab.measure.profile.report.clocks import lifetime, origins

MOST_SLICES = 500
LEAST_SLICE_SECONDS = 0.01
EXPLAINS = 0.4  # of the wait, for other ranks' work to count as its cause
ALIKE = 0.8

Slices = NDArray[np.float64]


@dataclass(frozen=True)
class Blame:
    """The rank that was waited for, and the line that it was working on."""

    rank: ProcessRecord
    code_line: CodeLine | None
    seconds: float  # of the wait, that work on other ranks explains
    others: list[int]  # ranks that explain about as much of it as `rank` does


class _Slicer:
    """Cuts the run into equal slices of time, which are the same for every rank."""

    def __init__(self, ranks: list[ProcessRecord]) -> None:
        self.origin = {rank.rank: at for rank, at in zip(ranks, origins(ranks), strict=True)}
        length = max(rank.started - self.origin[rank.rank] + lifetime(rank) for rank in ranks)
        count = int(min(MOST_SLICES, length / LEAST_SLICE_SECONDS)) + 1
        # Short waits that were added up have lost their places, within a slot of the timeline.
        if any(span.merged > 1 for rank in ranks for span in rank.waits):
            count = min(count, 20)
        self.edges = np.linspace(0, length, count + 1)

    def seconds(self, rank: ProcessRecord, spans: Iterable[Span]) -> Slices:
        """How much of each slice the spans fill."""
        times = np.array([(span.start, span.end) for span in spans]).reshape(-1, 2)
        if not times.size:
            return np.zeros(len(self.edges) - 1)
        lengths = times[:, 1] - times[:, 0]
        filled = np.stack([lengths.cumsum() - lengths, lengths.cumsum()], axis=1)
        moments = np.maximum.accumulate(times.ravel()) - self.origin[rank.rank]
        so_far: Slices = np.interp(self.edges, moments, filled.ravel())
        return so_far[1:] - so_far[:-1]

    def working(self, rank: ProcessRecord) -> Slices:
        alive = self.seconds(rank, [Span(rank.started, lifetime(rank), CodeLine("", "", 0))])
        starting = self.seconds(rank, filter(None, [rank.mpi_started]))
        return alive - starting - self.seconds(rank, rank.waits)

    def by_line(self, rank: ProcessRecord, weights: Slices) -> dict[CodeLine, float]:
        spans = defaultdict(list)
        for span in rank.work:
            spans[span.code_line].append(span)
        return {place: float(weights @ self.seconds(rank, each)) for place, each in spans.items()}


def find_blame(ranks: list[ProcessRecord], waiter: ProcessRecord, place: CodeLine) -> Blame | None:
    """The rank that the waiter waited for at that line, or None if all were in MPI too."""
    slicer, by_number = _Slicer(ranks), {rank.rank: rank for rank in ranks}
    wait = slicer.seconds(waiter, (span for span in waiter.waits if span.code_line == place))
    own_work = slicer.working(waiter)
    leads: dict[int, Slices] = {}
    suspects = _peers(waiter, ranks, place)
    while suspects := suspects - set(leads) - {waiter.rank}:
        for number in suspects:
            leads[number] = np.clip(slicer.working(by_number[number]) - own_work, 0, wait)
        explained = float(np.max(list(leads.values()), axis=0).sum())
        if explained > EXPLAINS * wait.sum():
            totals = {number: float(lead.sum()) for number, lead in sorted(leads.items())}
            culprit = by_number[max(totals, key=totals.__getitem__)]
            most = totals.pop(culprit.rank)
            weights = leads[culprit.rank] / np.diff(slicer.edges)
            line = _extra(slicer.by_line(culprit, weights), slicer.by_line(waiter, weights))
            others = [number for number, total in totals.items() if total > ALIKE * most]
            return Blame(culprit, line or extra_work(culprit, waiter), explained, others)
        # They were waiting too: for whom?
        suspects = {peer for number in suspects for peer in _peers(by_number[number], ranks)}
    return None


def _peers(
    rank: ProcessRecord, ranks: list[ProcessRecord], place: CodeLine | None = None
) -> set[int]:
    """The ranks that its calls, at this line or anywhere, spent real time on."""
    everyone = {each.rank for each in ranks}
    calls = [each for each in rank.traffic if place in (None, each.call.code_line)]
    least = 0.1 * max((each.seconds for each in calls), default=0)
    named = (each.call.peers or everyone for each in calls if each.seconds >= least)
    return everyone & {peer for peers in named for peer in peers}


def extra_work(busy: ProcessRecord, idle: ProcessRecord) -> CodeLine | None:
    """The line on which the one worked most beyond the other, over the whole run."""
    totals: list[dict[CodeLine, float]] = [defaultdict(float), defaultdict(float)]
    for lines, rank in zip(totals, (busy, idle), strict=True):
        for span in rank.work:
            lines[span.code_line] += span.seconds
    return _extra(*totals)


def _extra(busy: dict[CodeLine, float], idle: dict[CodeLine, float]) -> CodeLine | None:
    extra = {place: seconds - idle.get(place, 0) for place, seconds in busy.items()}
    return max(extra, key=extra.__getitem__) if any(e > 0 for e in extra.values()) else None
