"""What a learner has tried and solved, kept in .pilab/progress.json."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from pilab.base.errors import DamagedRecord
from pilab.base.records import Format
from pilab.base.storage import keep_copy, locked
from pilab.course.exercises import Exercise
from pilab.learn.manifest import STATE
from pilab.learn.verdict import Verdict


@dataclass
class ExerciseProgress:
    """A learner's progress on one exercise. Times are seconds since 1970."""

    solved: bool = False
    attempts: int = 0
    hints: int = 0
    saw_solution: bool = False
    checked_at: float = 0.0
    failing_check: str = ""
    failing_since: float = 0.0
    starter_checks: int = 0  # how many checks in a row have found the file unedited

    def record(self, verdict: Verdict) -> None:
        failing = verdict.failure.name if verdict.failure else ""
        self.solved = verdict.passed
        self.attempts += 1
        self.starter_checks = 0
        self.checked_at = time.time()
        if failing != self.failing_check:
            self.failing_check = failing
            self.failing_since = self.checked_at if failing else 0.0

    def record_starter(self) -> None:
        """Count a check of the unedited starter, which is no attempt."""
        self.solved, self.failing_check, self.failing_since = False, "", 0.0
        self.starter_checks += 1
        self.checked_at = time.time()

    def start_again(self) -> None:
        self.solved, self.failing_check, self.failing_since = False, "", 0.0
        self.starter_checks = 0

    @property
    def repeats_starter(self) -> bool:
        """Whether the learner may be editing another file, or not saving. One check is a look."""
        return self.starter_checks > 1


@dataclass
class _StoredProgress:
    exercises: dict[str, ExerciseProgress]
    last_checked: str = ""


# Version 2 added `starter_checks`, which starts at its default.
_FORMAT = Format("progress", _StoredProgress, upgrades=[dict])


@dataclass
class Progress:
    """A learner's progress on every exercise, and what went wrong in reading or saving it."""

    exercises: dict[str, ExerciseProgress] = field(default_factory=dict)
    damaged_copy: Path | None = None  # set when an unreadable file was put aside
    last_checked: str = ""  # the exercise's name
    unsaved: str = ""  # why the changes could not be written, if they could not

    def of(self, exercise: Exercise) -> ExerciseProgress:
        return self.exercises.setdefault(exercise.name, ExerciseProgress())


@contextmanager
def open_progress(workspace: Path) -> Iterator[Progress]:
    """Read the progress, and save it on leaving if it changed. A lock keeps two terminals' changes.

    A full or read-only disk stops nothing: `unsaved` then says why the changes were lost.
    """
    path = workspace / STATE / "progress.json"
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(locked(path.with_suffix(".lock")))
        progress = _read(path)
        before = _stored(progress)
        yield progress
        if not progress.unsaved and (_stored(progress) != before or progress.damaged_copy):
            try:
                _FORMAT.write(path, _stored(progress))
            except OSError as error:
                progress.unsaved = str(error.strerror)


def _stored(progress: Progress) -> _StoredProgress:
    begun = {
        name: replace(each)
        for name, each in progress.exercises.items()
        if each != ExerciseProgress()
    }
    return _StoredProgress(begun, progress.last_checked)


def _read(path: Path) -> Progress:
    if not path.exists():
        return Progress()
    with suppress(DamagedRecord):
        stored = _FORMAT.read(path)
        return Progress(stored.exercises, last_checked=stored.last_checked)
    try:
        return Progress(damaged_copy=keep_copy(path, path.parent / "kept"))
    except OSError as error:
        return Progress(unsaved=str(error.strerror))
