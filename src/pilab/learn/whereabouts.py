"""Works out which exercise a learner is on, and which comes next."""

import time
from contextlib import suppress

from pilab.base.errors import PilabError
from pilab.course.exercises import Exercise
from pilab.course.material import source_files
from pilab.course.syllabus import Syllabus
from pilab.learn.progress import Progress

CLOCK_SLACK_SECONDS = 60  # A file server's clock may be a little ahead of this machine's.


def current_exercise(syllabus: Syllabus, progress: Progress) -> Exercise | None:
    """The one saved since the last check; or the one checked last, if unsolved; or the next.

    The result is None once the course's own exercises are solved.
    """
    exercises = syllabus.exercises
    if saved := _saved_last(exercises, progress):
        return saved
    named = (each for each in exercises if each.name == progress.last_checked)
    checked = [each for each in exercises if progress.of(each).checked_at]
    last = next(named, max(checked, key=lambda each: progress.of(each).checked_at, default=None))
    if last and not progress.of(last).solved:
        return last
    return next_exercise(syllabus, progress, last)


def next_exercise(
    syllabus: Syllabus, progress: Progress, after: Exercise | None
) -> Exercise | None:
    """An unsolved exercise of the course's own that comes later, or else one that was skipped."""
    exercises = syllabus.exercises
    start = exercises.index(after) + 1 if after in exercises else 0
    planned = filter(syllabus.stage_of, exercises[start:] + exercises[:start])
    return next((each for each in planned if not progress.of(each).solved), None)


def _saved_last(exercises: list[Exercise], progress: Progress) -> Exercise | None:
    """The answer that the learner changed most recently, if that was after their last check.

    A time in the future says nothing: it came from another clock, and a Pi's is often days behind.
    """
    now = time.time() + CLOCK_SLACK_SECONDS
    checks = [each.checked_at for each in progress.exercises.values() if each.checked_at < now]
    last_check = max(checks, default=0)
    times = {each: _saved_at(each) for each in exercises}
    newer = [each for each in exercises if last_check < times[each] < now]
    for exercise in sorted(newer, key=times.__getitem__, reverse=True):
        with suppress(PilabError, OSError):  # Its own check says what is wrong with its files.
            if not exercise.is_untouched():
                return exercise
    return None


def _saved_at(exercise: Exercise) -> float:
    return max((path.stat().st_mtime for path in source_files(exercise.answer)), default=0)
