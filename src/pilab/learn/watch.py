"""Notices when a learner saves an answer."""

import itertools
import time
from collections.abc import Iterator
from pathlib import Path

from pilab.course.exercises import Exercise
from pilab.course.material import source_files

POLL_SECONDS = 0.02  # The exercise that was checked last is looked at this often.
POLLS_FOR_OTHERS = 10  # The others are looked at only once in this many polls.

Stamp = list[tuple[int, int]] | None  # It has the time and the size of each file of an answer.


def saved_answers(exercises: list[Exercise], first: Exercise | None) -> Iterator[Exercise]:
    """Yield `first`, and then each exercise whose answer is saved, for ever.

    It polls, because change events do not arrive from another host of a shared home,
    or from Windows into WSL.
    """
    answers = {exercise.answer: exercise for exercise in exercises}
    seen = {answer: _stamp(answer) for answer in answers}
    folders = {exercise: _listed_at(exercise.folder) for exercise in exercises}
    if first:
        yield first
    last = next((each for each in exercises if each == first), None)
    for poll in itertools.count():
        time.sleep(POLL_SECONDS)
        for answer, exercise in answers.items():
            if poll % POLLS_FOR_OTHERS and exercise is not last:
                continue
            if (stamp := _stamp(answer)) != seen[answer]:
                seen[answer], last = _settled(answer, stamp), exercise
                yield exercise
            elif (listed := _listed_at(exercise.folder)) != folders[exercise]:
                folders[exercise] = listed
                if listed and exercise.misnamed_answer():
                    yield exercise


def _settled(answer: Path, stamp: Stamp) -> Stamp:
    """Wait until the file stops changing. An editor may first remove it, or make it empty."""
    while True:
        is_whole = stamp and any(size for _, size in stamp)
        time.sleep(POLL_SECONDS if is_whole else POLLS_FOR_OTHERS * POLL_SECONDS)
        before, stamp = stamp, _stamp(answer)
        if stamp == before:
            return stamp


def _stamp(answer: Path) -> Stamp:
    try:
        statuses = [file.stat() for file in source_files(answer)]
    except FileNotFoundError:
        return None
    return [(status.st_mtime_ns, status.st_size) for status in statuses]


def _listed_at(folder: Path) -> int | None:
    """Find when a file was last added to the folder, or taken out."""
    return folder.stat().st_mtime_ns if folder.is_dir() else None
