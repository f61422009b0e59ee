"""The timeline that the page and the trace both show: a lane for each process."""

from dataclasses import dataclass

from pilab.inside.profile.records import ProcessRecord, Span
from pilab.inside.profile.timeline import MOST_SPANS, Timeline
from pilab.measure.profile.report.clocks import lifetime, origins

MOST_SPANS_IN_ALL = 40_000
LEAST_SPANS = 20


@dataclass(frozen=True)
class Lane:
    """One process's part of the timeline, in seconds from the start of the job."""

    process: ProcessRecord
    start: float
    seconds: float
    waits: list[Span]
    work: list[Span]  # sampled, so its edges are rough, and it may overlap the waits


def lanes_of(processes: list[ProcessRecord]) -> list[Lane]:
    share = min(MOST_SPANS, max(MOST_SPANS_IN_ALL // (2 * len(processes)), LEAST_SPANS))

    def fitted(spans: list[Span], origin: float) -> list[Span]:
        moved = (span._replace(start=span.start - origin) for span in sorted(spans))
        return Timeline(moved, share).spans()

    lanes = [
        Lane(
            each,
            each.started - origin,
            lifetime(each),
            fitted([*filter(None, [each.mpi_started]), *each.waits], origin),
            fitted(each.work, origin),
        )
        for each, origin in zip(processes, origins(processes), strict=True)
    ]
    return sorted(lanes, key=lambda lane: (lane.process.rank, lane.process.worker))
