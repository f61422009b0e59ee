"""The rows of the report's tables: one line of the source, on every process."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from pilab.base.units import MEGABYTE
from pilab.inside.profile.records import CodeLine, ProcessRecord
from pilab.measure.profile.model import StoredProfile
from pilab.measure.profile.report.costs import Costs


class _Spread:
    """A row has a value for each process, and the tables show their least, mean and most."""

    @property
    def values(self) -> list[float]:
        raise NotImplementedError

    @property
    def least(self) -> float:
        return min(self.values)

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def most(self) -> float:
        return max(self.values)


@dataclass(frozen=True)
class Row(_Spread):
    """A line's time. A rank that never ran it counts as 0 s."""

    code_line: CodeLine
    source: str
    in_mpi: bool  # for most of its time
    seconds: list[float]  # by rank, and then by worker if any worker ran it
    hits: int  # over them all
    slowest: ProcessRecord

    @property
    def values(self) -> list[float]:
        return self.seconds


@dataclass(frozen=True)
class MpiRow(_Spread):
    """The MPI calls that a line made, itself or through a library."""

    code_line: CodeLine
    source: str
    names: list[str]  # the one that took longest first
    calls: int  # over all ranks, as is the size
    size: int  # in bytes
    seconds: list[float]
    slowest: ProcessRecord

    @property
    def values(self) -> list[float]:
        return self.seconds

    @property
    def label(self) -> str:
        """The label "Waitall +2" means that the line made two other kinds of call too."""
        others = len(self.names) - 1
        return f"{self.names[0]} +{others}" if others else self.names[0]


@dataclass(frozen=True)
class MemoryRow(_Spread):
    """What a line had allocated, and not yet freed, at each process's own peak."""

    code_line: CodeLine
    source: str
    megabytes: list[float]
    largest: ProcessRecord

    @property
    def values(self) -> list[float]:
        return self.megabytes


def _side_by_side(
    processes: list[ProcessRecord], measure: Callable[[ProcessRecord], Mapping[CodeLine, float]]
) -> Iterable[tuple[CodeLine, list[float], ProcessRecord]]:
    """Each line's value on the ranks, the workers or both, and who had the most."""
    ranks = [(each, measure(each)) for each in processes if not each.worker]
    workers = [(each, measure(each)) for each in processes if each.worker]
    on_ranks = {place for _, lines in ranks for place in lines}
    on_workers = {place for _, lines in workers for place in lines}
    for place in on_ranks | on_workers:
        among = (ranks if place in on_ranks else []) + (workers if place in on_workers else [])
        values = [lines.get(place, 0.0) for _, lines in among]
        yield place, values, among[values.index(max(values))][0]


def time_rows(profile: StoredProfile, costs: Costs) -> list[Row]:
    """Return each line's time with all that it calls."""
    processes, source_of = profile.processes, profile.sources.text_at
    hits: Counter[CodeLine] = Counter()
    for process in processes:
        for place, timing in process.timings.items():
            hits[costs.row_of(place)] += timing.hits

    def timed(process: ProcessRecord) -> dict[CodeLine, float]:
        """Of the functions that share a line, the slowest most likely calls the others."""
        by_time = sorted(process.timings.items(), key=lambda item: item[1].seconds)
        return {costs.row_of(place): timing.seconds for place, timing in by_time}

    rows, calling_mpi = [], set(map(costs.row_of, profile.mpi_lines))
    for line, seconds, slowest in _side_by_side(processes, timed):
        # An old profile has no samples to say how much of a line's time was in MPI.
        in_mpi = costs.in_mpi[line] > sum(seconds) / 2 if costs.total else line in calling_mpi
        rows.append(Row(line, source_of(line), in_mpi, seconds, hits[line], slowest))
    return rows


def own_rows(profile: StoredProfile, costs: Costs) -> list[Row]:
    """Return each line's time without the user's own functions that it calls."""
    rows, calling_mpi = [], set(map(costs.row_of, profile.mpi_lines))
    lines = _side_by_side(profile.processes, lambda process: costs.by_process[process.label])
    for line, seconds, slowest in lines:
        in_mpi = line in calling_mpi and costs.in_mpi[line] > sum(seconds) / 2
        source = profile.sources.text_at(line)
        rows.append(Row(line, source, in_mpi, seconds, costs.sightings[line], slowest))
    return rows


def _mpi_seconds(rank: ProcessRecord) -> dict[CodeLine, float]:
    seconds: dict[CodeLine, float] = defaultdict(float)
    for traffic in rank.traffic:
        seconds[traffic.call.code_line] += traffic.seconds
    return seconds


def mpi_rows(profile: StoredProfile) -> list[MpiRow]:
    processes, source_of = profile.processes, profile.sources.text_at
    by_place = defaultdict(list)
    for process in processes:
        for traffic in process.traffic:
            by_place[traffic.call.code_line].append(traffic)
    rows = []
    for place, seconds, slowest in _side_by_side(processes, _mpi_seconds):
        made = sorted(by_place[place], key=lambda traffic: -traffic.seconds)
        names = list(dict.fromkeys(traffic.call.name for traffic in made))
        calls, size = sum(each.calls for each in made), sum(each.size for each in made)
        rows.append(MpiRow(place, source_of(place), names, calls, size, seconds, slowest))
    return rows


def memory_rows(profile: StoredProfile, costs: Costs) -> list[MemoryRow]:
    def held(process: ProcessRecord) -> dict[CodeLine, float]:
        megabytes: dict[CodeLine, float] = defaultdict(float)
        for place, size in process.memory.lines.items() if process.memory else ():
            megabytes[costs.row_of(place)] += size / MEGABYTE
        return megabytes

    lines = _side_by_side([process for process in profile.processes if process.memory], held)
    return [MemoryRow(at, profile.sources.text_at(at), sizes, top) for at, sizes, top in lines]
