"""Checks a learner's answer and records the result: what `pilab check` and `pilab watch` do."""

from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.course.exercises import Exercise
from pilab.learn.grader import Grader, grade
from pilab.learn.manifest import is_as_shipped
from pilab.learn.progress import Progress, open_progress
from pilab.learn.verdict import Verdict


@dataclass(frozen=True)
class Attempt:
    """One check of a learner's file. The starter is graded too, but counts as no attempt."""

    verdict: Verdict | None  # None if the file is the starter, and that was not to be graded
    progress: Progress
    misnamed: Path | None  # a newer file that may be the answer, saved under another name


def attempt(
    workspace: Path, exercise: Exercise, *, grade_starter: bool = True, grader: Grader | None = None
) -> Attempt:
    """Check the learner's file, and record the verdict if they have changed it."""
    untouched = exercise.is_untouched() or is_as_shipped(workspace, exercise.answer)
    misnamed = exercise.misnamed_answer()
    if misnamed and (untouched or not exercise.answer.exists()):
        raise PilabError(
            f"Your work seems to be in {misnamed}, but the checks read {exercise.answer.name}.",
            f"Rename it to {exercise.answer.name}, or move it away if it is not your answer. "
            'Some editors add ".txt" unless you save as type "All files".',
        )
    verdict = None
    if grade_starter or not untouched:
        verdict = grader.grade(exercise) if grader else grade(exercise)
    with open_progress(workspace) as progress:
        if verdict and (verdict.passed or not untouched):
            progress.of(exercise).record(verdict)
        elif verdict:
            progress.of(exercise).record_starter()
        else:
            progress.of(exercise).start_again()
        if grade_starter:
            progress.last_checked = exercise.name
    return Attempt(verdict, progress, misnamed)
