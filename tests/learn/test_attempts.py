import shutil

import pytest

from pilab.course.exercises import find_exercise
from pilab.learn.attempts import attempt
from pilab.learn.progress import open_progress


@pytest.mark.slow
def test_checks_of_the_unedited_starter_are_counted_until_it_is_edited(workspace):
    exercise = find_exercise(workspace, "1")
    assert not attempt(workspace, exercise).progress.of(exercise).repeats_starter
    assert attempt(workspace, exercise).progress.of(exercise).repeats_starter
    with open_progress(workspace) as stored:
        assert (stored.of(exercise).starter_checks, stored.of(exercise).attempts) == (2, 0)
    shutil.copy(exercise.solution, exercise.answer)
    solved = attempt(workspace, exercise).progress.of(exercise)
    assert (solved.solved, solved.starter_checks, solved.attempts) == (True, 0, 1)
