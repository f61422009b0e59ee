"""Sets the processes' records side by side, and chooses the rows that are worth showing."""

import re
import shlex
import statistics
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from pilab.base.text import counted
from pilab.base.units import MEGABYTE
from pilab.inside.profile.records import CELL_MARK, CodeLine, ProcessRecord
from pilab.measure.profile.model import StoredProfile
from pilab.measure.profile.report.costs import Costs
from pilab.measure.profile.report.functions import FunctionRow, function_rows
from pilab.measure.profile.report.rows import (
    MemoryRow,
    MpiRow,
    Row,
    memory_rows,
    mpi_rows,
    own_rows,
    time_rows,
)

LEAST_SHARE = 0.01  # of the run or of the peak, for a line to be in a table
MOST_ROWS, MOST_TRACED_ROWS = 12, 25  # A traced line's callers take up rows too.
_LIBRARY_FOLDER = re.compile(r".*/(?:(?:site|dist)-packages|python3\.\d+t?)/")

AnyRow = TypeVar("AnyRow", bound=Row | MpiRow | MemoryRow)


def _preparing(rank: ProcessRecord) -> float:
    return sum(each.seconds for each in rank.samples if each.activity in ("import", "compile"))


class Tables(StoredProfile):
    """A profile, with the figures that its report shows."""

    @property
    def title(self) -> str:
        program = ["-m", self.job.script] if self.job.kind == "module" else [self.job.script]
        ranks = f" on {counted(len(self.ranks), 'rank')}" if self.job.ranks > 1 else ""
        workers = f" with {counted(len(self.workers), 'worker')}" if self.workers else ""
        how = "Traced profile" if self.job.traced else "Profile"
        return f"{how} of {shlex.join([*program, *self.job.arguments])}{ranks}{workers}"

    @property
    def duration(self) -> str:
        used = [each.processor_seconds for each in self.processes]
        processor = "" if None in used else f", {sum(filter(None, used)):.3f} s of CPU time"
        return f"{self.seconds:.3f} s{processor}"

    @cached_property
    def seconds(self) -> float:
        return max(*(rank.seconds for rank in self.ranks), 1e-9)

    @cached_property
    def costs(self) -> Costs:
        return Costs(self)

    @cached_property
    def total_seconds(self) -> float:
        """The time of all processes together, of which a line has its share."""
        # A traced line's time includes its wait for workers.
        sampled = self.costs.total + (self.costs.for_workers if self.job.traced else 0)
        return sampled or sum(each.seconds - each.idle for each in self.processes) or 1e-9

    @property
    def has_own_times(self) -> bool:
        """Whether `hot_rows` leave out the user's functions that they call, and so add up."""
        return bool(self.costs.total) and not self.job.traced

    def _largest(self, rows: list[AnyRow], least: float, most: int = MOST_ROWS) -> list[AnyRow]:
        """Return the costliest rows, of those that reach `least` on some process."""
        notable = (row for row in rows if row.most >= least)
        return sorted(notable, key=lambda row: (-sum(row.values), row.code_line))[:most]

    @cached_property
    def rows(self) -> list[Row]:
        """Every line that any process ran, with all that it calls."""
        return sorted(time_rows(self, self.costs), key=lambda row: row.code_line)

    @cached_property
    def hot_rows(self) -> list[Row]:
        """The rows worth a place in the table, the costliest first."""
        least = LEAST_SHARE * self.seconds
        if self.has_own_times:
            return self._largest(own_rows(self, self.costs), least)
        return self._largest(self.rows, least, MOST_TRACED_ROWS)

    @cached_property
    def other_time(self) -> dict[str, float]:
        """The seconds that are not in `hot_rows`, by where they went."""
        if self.has_own_times:
            listed = sum(sum(row.seconds) for row in self.hot_rows)
            rest = self.total_seconds - listed - sum(self.costs.apart.values())
            parts = {"Your other lines": rest, **self.costs.apart}
        else:
            untraced = sum(
                sample.seconds
                for each in self.processes
                for sample in each.samples
                if sample.activity != "idle" and each.timings.keys().isdisjoint(sample.stack)
            )
            parts = {"Outside the traced lines": untraced}
        shown = (item for item in parts.items() if item[1] >= 0.0005 * self.total_seconds)
        return dict(sorted(shown, key=lambda item: -item[1]))

    @cached_property
    def function_rows(self) -> list[FunctionRow]:
        return function_rows(self.costs, MOST_ROWS)

    @cached_property
    def all_mpi_rows(self) -> list[MpiRow]:
        return sorted(mpi_rows(self), key=lambda row: (-sum(row.seconds), row.code_line))

    @cached_property
    def mpi_rows(self) -> list[MpiRow]:
        """The lines that were longest in MPI."""
        return self.all_mpi_rows[:MOST_ROWS]

    @cached_property
    def memory_rows(self) -> list[MemoryRow]:
        """The lines, of the user's or of a library, that held most memory at the peak."""
        peak = max((each.memory.allocated for each in self.processes if each.memory), default=0)
        return self._largest(memory_rows(self, self.costs), LEAST_SHARE * peak / MEGABYTE)

    @property
    def other_megabytes(self) -> float:
        """What the processes' peaks hold beyond `memory_rows`."""
        peaks = sum(each.memory.allocated for each in self.processes if each.memory)
        return peaks / MEGABYTE - sum(sum(row.megabytes) for row in self.memory_rows)

    @property
    def ran_to_the_end(self) -> bool:
        """Whether every rank left a record of a whole run."""
        ended_well = (not rank.failure and rank.ending == "finished" for rank in self.ranks)
        return len(self.ranks) >= self.job.ranks and all(ended_well)

    @property
    def knows_waiting(self) -> bool:
        """Whether anything tells waiting from work. The oldest profiles need their source."""
        return self.has_timeline or bool(self.mpi_lines)

    @cached_property
    def useful(self) -> list[float]:
        """Each rank's seconds outside MPI, without imports and compiling."""
        return [max(r.seconds - r.mpi_seconds - _preparing(r), 1e-9) for r in self.ranks]

    @property
    def load_balance(self) -> float:
        """The ranks' mean useful time, over the longest."""
        return statistics.fmean(self.useful) / max(self.useful)

    @property
    def communication_efficiency(self) -> float:
        """The longest useful time, over the time of the run without imports and compiling."""
        both = zip(self.useful, self.waiting, strict=True)
        return max(self.useful) / max(useful + waiting for useful, waiting in both)

    @cached_property
    def waiting(self) -> list[float]:
        """Each rank's seconds in MPI."""
        return [rank.mpi_seconds for rank in self.ranks]

    @cached_property
    def working(self) -> list[float]:
        """Each rank's seconds outside MPI."""
        return [rank.seconds - rank.mpi_seconds for rank in self.ranks]

    def listing(self, file: str) -> list[str]:
        """The lines of the file, or empty ones for the figures to stand beside if it is unknown."""
        if file in self.sources.lines:
            return self.sources.lines[file]
        return [""] * max(row.code_line.line for row in self.rows if row.code_line.file == file)

    def name_of(self, file: str) -> str:
        """The path of the file from the script's folder, or from its package's."""
        if file not in self._names:
            self._names[file] = self._shortened(file)
        return self._names[file]

    @cached_property
    def _names(self) -> dict[str, str]:
        return {}

    def _shortened(self, file: str) -> str:
        path = Path(file)
        roots = [Path(each).parent for each in self.job.included if path.is_relative_to(each)]
        if path.is_relative_to(self.job.home) and not _LIBRARY_FOLDER.match(file):
            roots.insert(0, self.job.home)
        return str(path.relative_to(roots[0])) if roots else _LIBRARY_FOLDER.sub("", file)

    def brief(self, line: CodeLine) -> str:
        """Name a line in little room: "job.py:7", "cell 3:7", or "7" if no other file ran."""
        if line.file == str(self.job.path) and self._base_names.total() <= 1:
            return str(line.line)
        _, is_cell, cell = line.file.rpartition(CELL_MARK)
        name = f"cell {cell}" if is_cell else self.name_of(line.file)
        if self._base_names[base := Path(name).name] == 1 and base != "__init__.py":
            name = base
        return f"{name}:{line.line}"

    @cached_property
    def _base_names(self) -> Counter[str]:
        return Counter(Path(file).name for file in self.timed_files)

    def at(self, place: CodeLine) -> str:
        return f"line {place.line} of {self.name_of(place.file)}"

    def quoted(self, place: CodeLine) -> str:
        """The end of a sentence about a line: its text after a colon, or else a full stop."""
        text = self.sources.text_at(place)
        return f": {text[:80]}" if text else "."
