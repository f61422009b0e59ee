"""Gives a learner an exercise's hints, one more each time."""

from pathlib import Path

from pilab.course.exercises import Exercise
from pilab.learn.progress import Progress, open_progress


def reveal_hint(workspace: Path, exercise: Exercise) -> tuple[list[str], Progress]:
    """Give the hints shown so far and one more, or all of them if the count cannot be saved."""
    hints = exercise.hints()
    with open_progress(workspace) as progress:
        standing = progress.of(exercise)
        standing.hints = min(standing.hints + 1, len(hints))
        progress.last_checked = exercise.name
    return hints if progress.unsaved else hints[: standing.hints], progress
