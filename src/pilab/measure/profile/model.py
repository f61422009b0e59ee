"""Everything that one run of `pilab profile` stored."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Literal

from pilab.inside.profile.records import CELL_MARK, CodeLine, Job, ProcessRecord

StopReason = Literal["", "timeout", "interrupt", "failure"]


@dataclass(frozen=True)
class JobEnd:
    """How the job ended, as pilab saw it."""

    failure: str = ""
    stopped_by: StopReason = ""
    threads: str = ""  # a sentence on what was set for BLAS and OpenMP


@dataclass(frozen=True)
class Sources:
    """The files as they were when they ran. Today's files are never shown in their place."""

    lines: dict[str, list[str]] = field(default_factory=dict)
    edited: set[str] = field(default_factory=set)  # files that were run in two different versions

    def text_at(self, place: CodeLine) -> str:
        """The text of that line, or nothing if it is not known."""
        lines = self.lines.get(place.file, [])
        return lines[place.line - 1].strip() if 1 <= place.line <= len(lines) else ""


@dataclass(frozen=True)
class StoredProfile:
    job: Job
    ranks: list[ProcessRecord]
    workers: list[ProcessRecord] = field(default_factory=list)
    end: JobEnd = field(default_factory=JobEnd)
    sources: Sources = field(default_factory=Sources)
    mpi_lines: set[CodeLine] = field(default_factory=set)  # the lines that called MPI
    folder: Path | None = None
    lost_workers: list[str] = field(default_factory=list)  # labels of those that left no record

    @property
    def processes(self) -> list[ProcessRecord]:
        return [*self.ranks, *self.workers]

    @property
    def has_timeline(self) -> bool:
        return all(process.started for process in self.processes)

    def who(self, process: ProcessRecord) -> str:
        """Name a process in a sentence. The only one of a job is not called a rank."""
        if process.worker or self.job.ranks > 1:
            return str(process)
        return "the main process" if self.workers else "the program"

    def in_file_order(self, files: set[str]) -> list[str]:
        """The script comes first, and then the others by name."""

        def order(file: str) -> tuple[bool, str, int]:
            name, _, cell = file.partition(CELL_MARK)
            return file != str(self.job.path), name, int(cell) if cell.isdecimal() else 0

        return sorted(files, key=order)

    @property
    def timed_files(self) -> list[str]:
        return self.in_file_order({at.file for each in self.processes for at in each.timings})


def failure_of(ranks: list[ProcessRecord], job: Job) -> str:
    if failed := next((rank for rank in ranks if rank.failure), None):
        return f"The script {failed.failure}{f' ({failed})' if job.ranks > 1 else ''}."
    return ""


def files_named(processes: list[ProcessRecord], job: Job) -> set[str]:
    """Return every file of which the report may quote a line."""
    owns = cache(job.owns)
    places: set[CodeLine] = set()
    for process in processes:
        places.update(process.timings)
        places.update(
            at for at in (process.memory.lines if process.memory else ()) if owns(at.file)
        )
        places.update(
            line for sample in process.samples for line in sample.stack if owns(line.file)
        )
        places.update(each.call.code_line for each in process.traffic)
        places.update(span.code_line for span in process.work)
        if process.last_seen.code_line:
            places.add(process.last_seen.code_line)
    return {place.file for place in places}
