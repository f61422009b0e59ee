"""Reads the folder of a profile, in any version of the format."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import DamagedRecord, PilabError, UsageError
from pilab.base.records import Format
from pilab.base.units import MEGABYTE
from pilab.inside.profile.records import (
    JOB_FILE,
    SOURCES_FOLDER,
    Activity,
    CodeLine,
    Job,
    ProcessRecord,
    Sample,
    Timing,
)
from pilab.measure.profile import old_versions
from pilab.measure.profile.model import JobEnd, Sources, StoredProfile, failure_of

END_FILE = "end.json"


@dataclass(frozen=True)
class _JobFile:
    job: Job


@dataclass(frozen=True)
class _EndFile:
    end: JobEnd


@dataclass(frozen=True)
class _RankFile:
    """JSON's keys are only text, so the two tables that have a line as their key are lists."""

    process: ProcessRecord
    timings: list[tuple[CodeLine, Timing]]
    memory_lines: list[tuple[CodeLine, int]]
    sampled_lines: list[CodeLine]
    samples: list[tuple[list[int], Activity, float, float | None, int]]  # Stacks are indexes.


@dataclass(frozen=True)
class _SourceFile:
    file: str
    text: str


_UNCHANGED = [dict, dict]
_JOB = Format("profile-job", _JobFile, old_versions.JOB_UPGRADES)
_END = Format("profile-end", _EndFile, _UNCHANGED)
_SOURCE = Format("profile-source", _SourceFile, _UNCHANGED, max_bytes=100 * MEGABYTE)
_RANK = Format("profile-rank", _RankFile, old_versions.RANK_UPGRADES, max_bytes=100 * MEGABYTE)


def load_profile(folder: Path) -> StoredProfile:
    if not (folder / JOB_FILE).is_file():
        raise UsageError(
            f"{folder} holds no profile.", "Name the folder of one run, such as profiles/job-1."
        )
    job, records = _JOB.read(folder / JOB_FILE).job, RecordReader(folder).refresh()
    ranks = [record for record in records if not record.worker]
    workers = [record for record in records if record.worker]
    if not ranks:
        raise PilabError(f"No rank left a record in {folder}.", "Run it again.")
    has_end = (folder / END_FILE).exists()  # It is missing if pilab itself was killed.
    end = _END.read(folder / END_FILE).end if has_end else JobEnd(failure_of(ranks, job))
    calling = {each.call.code_line for rank in ranks for each in rank.traffic}
    # A worker's first step is to take its number, by making a file.
    begun = {path.stem.removeprefix("worker-") for path in folder.glob("worker-*")}
    lost = sorted(begun - {worker.label for worker in workers})
    profile = StoredProfile(job, ranks, workers, end, load_sources(folder), calling, folder, lost)
    return profile if job.started else old_versions.completed(profile, folder)


def load_sources(folder: Path) -> Sources:
    texts = defaultdict(list)
    for path in (folder / SOURCES_FOLDER).glob("[!.]*.json"):
        source = _SOURCE.read(path)
        texts[source.file].append(source.text.removesuffix("\n").split("\n"))
    return Sources(
        lines={file: versions[0] for file, versions in texts.items() if len(versions) == 1},
        edited={file for file, versions in texts.items() if len(versions) > 1},
    )


def load_process(path: Path) -> ProcessRecord:
    stored = _RANK.read(path)
    record, lines = stored.process, stored.sampled_lines
    try:
        samples = [Sample(tuple(lines[n] for n in each[0]), *each[1:]) for each in stored.samples]
    except IndexError as error:
        raise DamagedRecord(f"{path} is damaged: a stack names a line that it lacks.") from error
    peak = record.memory and record.memory._replace(lines=dict(stored.memory_lines))
    return replace(record, timings=dict(stored.timings), samples=samples, memory=peak)


def save_end(end: JobEnd, folder: Path) -> None:
    _END.write(folder / END_FILE, _EndFile(end))


class RecordReader:
    """Gives the latest record of each process. It reads a file again only once that is replaced."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[Path, tuple[tuple[int, int], ProcessRecord]] = {}

    def refresh(self, workers: bool = True) -> list[ProcessRecord]:
        paths = list(self.folder.glob("rank-*.json"))
        if workers:
            paths += self.folder.glob("worker-*.json")
        for path in paths:
            with suppress(OSError):  # NFS loses sight of a file while it is being replaced.
                status = path.stat()
                version = status.st_ino, status.st_mtime_ns
                if path not in self._read or self._read[path][0] != version:
                    self._read[path] = version, load_process(path)
        records = (record for _, record in self._read.values())
        return sorted(records, key=lambda record: (record.rank, record.worker))
