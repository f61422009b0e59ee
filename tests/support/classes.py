"""Reports as learners' checks would leave them."""

import time
import uuid

from pilab.classroom.reports import REPORT, Report
from pilab.learn.progress import ExerciseProgress


def leave_report(
    folder,
    name,
    solved=(),
    failing=None,
    minutes=0,
    attempts=3,
    clock_offset=0,
    others=None,
    seat="",
):
    """`failing` is an exercise and its check, failed for that many minutes."""
    now = time.time() + clock_offset
    standings = {
        each: ExerciseProgress(solved=True, attempts=1, checked_at=now - 9000) for each in solved
    }
    if failing:
        standings[failing[0]] = ExerciseProgress(
            attempts=attempts,
            checked_at=now,
            failing_check=failing[1],
            failing_since=now - 60 * minutes,
        )
    path = folder / f"{uuid.uuid4().hex}.json"
    REPORT.write(path, Report(name, seat, now, standings | (others or {}), left=False))
    return path
