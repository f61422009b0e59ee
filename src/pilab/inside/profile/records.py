"""What `pilab profile` tells its ranks, and what each process stores. measure/profile reads it."""

import json
import os
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pilab.inside.machine import Placement
from pilab.inside.mpi.catalogue import Role

VERSION = 3
JOB_FILE = "job.json"
STOP_FILE = "stop"  # empty until pilab wants every process to save its record and halt
SOURCES_FOLDER = "sources"
MEMORY_FOLDER = "memory"  # memray's own files, until each process has read its own
PILAB_FOLDER = Path(__file__).parents[2]
CELL_MARK = ", cell "  # A notebook's cell stands for a file, such as "/path/work.ipynb, cell 3".
MPI_FILE = "mpi4py"  # stands for the file of an MPI call in a stack
LOCAL_RANK_VARIABLES = ("OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID")  # mpirun sets one

# "running" is the last of the records that a process saves as it goes: it was killed after that.
Ending = Literal["finished", "running", "stopped"]
Kind = Literal["script", "module", "command", "notebook"]
# "idle" is a worker's wait for tasks, and "compile" is Numba's compiling.
Activity = Literal["work", "mpi", "import", "compile", "idle"]


@dataclass(frozen=True)
class Job:
    """What to run. It travels as a file, since mpirun takes an argument of ":" for its own."""

    script: str  # as typed: a path, or the name of a module or a command
    arguments: list[str]
    cwd: str
    ranks: int
    traced: bool = False  # Every line is counted and timed, as well as sampled.
    kind: Kind = "script"
    file: str = ""  # what a module or a command runs
    python: str = ""  # the interpreter's path
    python_version: str = ""
    included: list[str] = field(default_factory=list)  # further files and folders to measure
    memory: bool = False
    started: str = ""  # the date and time of the run, in ISO 8601

    @cached_property
    def path(self) -> Path:
        return Path(self.cwd, self.file or self.script).resolve()

    @property
    def home(self) -> Path:
        """The folder that holds the user's own code."""
        return Path(self.cwd) if self.file else self.path.parent

    def owns(self, file: str) -> bool:
        """Whether the file is the user's own code, or was included, rather than a library."""
        path = Path(file)
        if any(map(path.is_relative_to, self.included)):
            return True
        if not path.is_relative_to(self.home) or path.is_relative_to(PILAB_FOLDER):
            return False
        if self.kind == "command" and path.parent == self.path.parent:
            return False
        folders = path.relative_to(self.home).parts[:-1]
        return not any(name.startswith(("python3.", "site-packages")) for name in folders)

    def save(self, folder: Path) -> None:
        store(folder / JOB_FILE, "job", {"job": asdict(self)})

    @classmethod
    def load(cls, folder: Path) -> "Job":
        """A rank reads the job that pilab has just saved for it."""
        return cls(**json.loads((folder / JOB_FILE).read_bytes())["job"])


class CodeLine(NamedTuple):
    """A line of a function."""

    file: str
    function: str
    line: int


class Timing(NamedTuple):
    """`hits` is how often the line ran, or how often the sampler saw it."""

    hits: int
    seconds: float


Timings = dict[CodeLine, Timing]
Stack = tuple[CodeLine, ...]  # The innermost call is first.


class Sample(NamedTuple):
    """The time that a process spent with one call stack. Its samples add up to its run."""

    stack: Stack
    activity: Activity
    seconds: float
    processor_seconds: float | None  # Only the main thread's are known.
    sightings: int


class RecordedCall(NamedTuple):
    """An MPI call, and whom it concerns."""

    code_line: CodeLine
    name: str
    role: Role = "other"
    peers: tuple[int, ...] = ()  # ranks of COMM_WORLD. None named means any, or all
    tag: int | None = None  # or a collective's root. None means any, or that there is none
    communicator: str = ""  # the same on all its members, or empty if it is not known


class Traffic(NamedTuple):
    """All the calls of one name, from one line, to one peer. The tag is the latest."""

    call: RecordedCall
    calls: int
    size: int  # in bytes
    seconds: float


class Span(NamedTuple):
    """A stretch of a timeline: in the MPI call named, or else working on the line."""

    start: float
    seconds: float
    code_line: CodeLine
    call: str = ""
    merged: int = 1  # how many short stretches, close together, it stands for

    @property
    def end(self) -> float:
        return self.start + self.seconds


class MessageEnd(NamedTuple):
    """The moment at which a rank started to send a message, or had received one."""

    number: int  # counts the rank's sends and receives, in the order in which they were started
    time: float
    communicator: str
    peer: int
    tag: int
    line: int
    size: int | None  # in bytes, for a receive. A send has none


class LastSeen(NamedTuple):
    """Where a process was when its record was saved."""

    code_line: CodeLine | None = None
    call: RecordedCall | None = None
    awaited: tuple[RecordedCall, ...] = ()  # the calls that made the requests which it waits for
    seconds: float = 0  # how long it had been in that call


class MemoryPeak(NamedTuple):
    """The most bytes that were allocated at once, and how many of them each line held.

    Where no line of the user's led to an allocation, the line is a library's.
    """

    allocated: int
    resident: int
    lines: dict[CodeLine, int]
    borrowed: int = 0  # shared memory that another process made, which `allocated` leaves out


@dataclass(frozen=True)
class ProcessRecord:
    """What one rank measured, or one of its worker processes."""

    rank: int
    placement: Placement
    seconds: float
    timings: Timings  # of the user's lines, with all that they call
    samples: list[Sample] = field(default_factory=list)
    processor_seconds: float | None = None  # of all its threads
    core_wait: float | None = None  # the seconds for which it was ready to run, but had no core
    failure: str = ""  # how the script ended, if badly
    problem: str = ""  # why it could not be profiled
    worker: int = 0  # counts the rank's workers from 1
    ending: Ending = "finished"
    started: float = 0  # this and the spans are by its machine's monotonic clock
    mpi_started: Span | None = None  # MPI's own start-up, which `seconds` leaves out
    mpi_seconds: float = 0
    idle: float = 0  # a worker's wait for tasks
    traffic: list[Traffic] = field(default_factory=list)
    waits: list[Span] = field(default_factory=list)
    work: list[Span] = field(default_factory=list)
    message_ends: list[MessageEnd] = field(default_factory=list)  # of its first messages
    last_seen: LastSeen = field(default_factory=LastSeen)
    memory: MemoryPeak | None = None
    notes: list[str] = field(default_factory=list)  # what its figures lack

    @property
    def host(self) -> str:
        return self.placement.host

    @property
    def label(self) -> str:
        return f"{self.rank}.{self.worker}" if self.worker else str(self.rank)

    @property
    def is_starting_mpi(self) -> bool:
        return self.last_seen.call is not None and self.last_seen.call.name == "Init"

    def __str__(self) -> str:
        return f"{'worker' if self.worker else 'rank'} {self.label} on {self.host}"

    def save(self, folder: Path) -> None:
        """Store tables that have lines as their keys as lists, and stacks as lines' numbers."""
        peak = self.memory and self.memory._replace(lines={})
        numbers: dict[CodeLine, int] = {}
        samples = [
            ([numbers.setdefault(line, len(numbers)) for line in each.stack], *each[1:])
            for each in self.samples
        ]
        emptied: dict[str, Any] = {"timings": {}, "samples": [], "memory": peak}
        fields = {
            "process": {**vars(self), "placement": asdict(self.placement), **emptied},
            "timings": list(self.timings.items()),
            "memory_lines": list(self.memory.lines.items()) if self.memory else [],
            "sampled_lines": list(numbers),
            "samples": samples,
        }
        store(process_file(folder, self.rank, "json", self.worker), "rank", fields)


def process_file(folder: Path, rank: int, suffix: str, worker: int = 0) -> Path:
    return folder / (f"worker-{rank}.{worker}.{suffix}" if worker else f"rank-{rank}.{suffix}")


def is_expression(function: str) -> bool:
    """Say whether this is a comprehension or a lambda."""
    return function.endswith(">") and function != "<module>"


def store(path: Path, kind: str, fields: dict[str, Any]) -> None:
    """Write a record. The file is replaced in one step, since pilab may read it at any moment."""
    record = {"format": f"pilab-profile-{kind}", "version": VERSION, **fields}
    partial = path.with_name(f".{path.name}.{os.urandom(8).hex()}")
    try:
        partial.write_text(json.dumps(record, separators=(",", ":")), encoding="ascii")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
