"""From the runs of a scaling study to speed-up, efficiency and a fitted law."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

OK = "ok"
POOR_FIT = 0.1  # a law that misses a point by more than this does not describe the program
CORE_LACKED = 0.5  # Other programs may take this much of a core from the ranks unremarked.


@dataclass(frozen=True)
class ScaleRun:
    """One launch. It has `seconds` only if it worked; otherwise `status` says how it ended."""

    ranks: int
    seconds: float | None
    status: str = OK
    cores: int | None = None  # real cores under those ranks; None: not known
    round: int | None = None
    output: str = field(default="", compare=False)  # the last words of a failed run
    free_cores: float | None = field(default=None, compare=False)  # what was idle just before it


@dataclass(frozen=True)
class Study:
    runs: Sequence[ScaleRun]
    weak: bool = False
    command: str = ""
    own_clock: bool = False  # the times are those that the command printed
    threads: str = ""  # what was done about BLAS and OpenMP threads, as a sentence
    pace: float | None = None  # each node's share of a core, on a paced practice cluster
    python: str = ""  # the version and path of the Python in whose environment it ran

    @property
    def free_cores(self) -> float | None:
        """The median of what other programs left between runs, if that was watched."""
        seen = [run.free_cores for run in self.runs if run.free_cores is not None]
        return statistics.median(seen) if seen else None


@dataclass(frozen=True)
class Spread:
    least: float
    median: float
    most: float

    def times(self, factor: float) -> "Spread":
        return Spread(self.least * factor, self.median * factor, self.most * factor)


@dataclass(frozen=True)
class Point:
    """The successful runs on one number of ranks."""

    ranks: int
    cores: int | None
    runs: int
    seconds: Spread
    efficiency: Spread

    @property
    def speed_up(self) -> Spread:
        return self.efficiency.times(self.ranks)

    @property
    def crowded(self) -> bool:
        """Whether ranks had to share cores."""
        return self.cores is not None and self.cores < self.ranks


@dataclass(frozen=True)
class Law:
    """Amdahl's law with this `serial` fraction, drawn through the baseline on `base` ranks."""

    serial: float
    base: int = 1

    def speed_up(self, ranks: float) -> float:
        return self.base * self._time(self.base) / self._time(ranks)

    def _time(self, ranks: float) -> float:
        """The time on that many ranks, as a share of the time on one."""
        return self.serial + (1 - self.serial) / ranks

    def worst_miss(self, points: Sequence[Point]) -> float:
        """How far the law is from the fitted point that it suits least, as a fraction."""
        return max(
            abs(self.speed_up(point.ranks) / point.speed_up.median - 1) for point in fitted(points)
        )


def points_of(study: Study) -> list[Point]:
    """One point a rank count. The fewest ranks that worked are the baseline, 100% efficient."""
    times: dict[int, list[float]] = defaultdict(list)
    cores: dict[int, int] = {}
    for run in study.runs:
        if run.seconds is not None:
            times[run.ranks].append(run.seconds)
            if run.cores is not None:
                cores[run.ranks] = min(run.cores, cores.get(run.ranks, run.cores))
    if not times:
        return []
    base = min(times)
    baseline = statistics.median(times[base])
    points = []
    for ranks, each in sorted(times.items()):
        seconds = Spread(min(each), statistics.median(each), max(each))
        ideal = baseline if study.weak else baseline * base / ranks
        efficiency = Spread(ideal / seconds.most, ideal / seconds.median, ideal / seconds.least)
        points.append(Point(ranks, cores.get(ranks), len(each), seconds, efficiency))
    return points


def fitted(points: Sequence[Point]) -> list[Point]:
    """The points that a law may be fitted to: it assumes a core for every rank."""
    return [point for point in points if not point.crowded]


def was_busy(study: Study, points: Sequence[Point]) -> bool:
    """Whether other programs mostly held cores that the ranks are taken to have had."""
    needed = max((point.ranks for point in fitted(points)), default=0)
    return study.free_cores is not None and study.free_cores < needed - CORE_LACKED


def law_of(study: Study, points: Sequence[Point]) -> Law | None:
    """Amdahl's law, if the times support it. Those of a weak study never can."""
    law = None if study.weak or was_busy(study, points) else best_amdahl(points)
    return law if law and law.worst_miss(points) <= POOR_FIT else None


def best_amdahl(points: Sequence[Point]) -> Law | None:
    """The law with the least squared relative error; None with under two points to go by."""
    usable = fitted(points)
    if len(usable) < 2 or points[0].crowded:
        return None
    base = points[0].ranks
    # With m times the baseline's ranks, 1 / efficiency = 1 + share (m - 1), where share is the
    # serial part of the baseline's run. That is a line through the origin, y = share * x.
    xs = [(point.ranks / base - 1) * point.efficiency.median for point in usable]
    ys = [1 - point.efficiency.median for point in usable]
    slope = statistics.linear_regression(xs, ys, proportional=True).slope
    share = min(max(slope, 0.0), 1.0)
    return Law(share / (share + (1 - share) * base), base)
