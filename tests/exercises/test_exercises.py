"""Every starter fails, every right answer passes, and every wrong one is told why."""

import re

import pytest

from pilab.course.exercises import exercises_in
from pilab.learn.grader import grade
from tests.support.commands import ROOT

EXERCISES = exercises_in(ROOT)
LAST_QUICK_LESSON = "06"


def others(exercise, kind):
    return sorted((exercise.solutions / kind).glob(f"*{exercise.solution.suffix}"))


def cases(answers_of):
    for exercise in EXERCISES:
        marks = [pytest.mark.mpi] * ("on_ranks" in exercise.checks.read_text())
        for answer in answers_of(exercise):
            later = exercise.lesson[:2] > LAST_QUICK_LESSON and answer != exercise.solution
            yield pytest.param(
                exercise,
                answer,
                id=f"{exercise.name}-{answer.stem}",
                marks=marks + [pytest.mark.slow] * later,
            )


def failure_of(exercise, answer):
    failure = grade(exercise, answer).failure
    assert failure, "it passed"
    assert failure.outcome == "failed", failure.message
    for part in ("Called:", "Got:", "Expected:", "Likely cause:"):
        assert part in failure.message
    assert "could not use" not in " ".join(failure.message.split()), failure.message
    return failure


@pytest.mark.parametrize(("exercise", "starter"), list(cases(lambda each: [each.starter])))
def test_the_starter_fails(exercise, starter, tmp_path):
    copy = tmp_path / exercise.answer.name
    copy.write_bytes(starter.read_bytes())
    assert "being imported" not in " ".join(failure_of(exercise, copy).message.split())


@pytest.mark.parametrize(
    ("exercise", "answer"), list(cases(lambda each: [each.solution, *others(each, "right")]))
)
def test_a_right_answer_passes(exercise, answer):
    failure = grade(exercise, answer).failure
    assert failure is None, f"{failure.name}\n{failure.message}"


@pytest.mark.parametrize(("exercise", "answer"), list(cases(lambda each: others(each, "wrong"))))
def test_a_wrong_answer_first_fails_the_check_that_it_names(exercise, answer):
    named = re.search(r"\btest_\w+", answer.read_text())[0]
    failure = failure_of(exercise, answer)
    assert failure.name.partition("[")[0] == named, failure.message


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda each: each.name)
def test_the_exercise_is_complete(exercise):
    assert exercise.page.read_text().startswith(f"# Exercise {exercise.name[:2]}: ")
    assert 5 <= exercise.minutes <= 15
    assert (ROOT / "lessons" / f"{exercise.lesson}.md").exists()
    assert len(exercise.hints()) >= 2
    assert "TODO" in exercise.starter.read_text()
    assert len(others(exercise, "right")) >= 1
    assert len(others(exercise, "wrong")) >= 2


def test_every_folder_is_an_exercise_with_a_number_and_a_name_of_its_own():
    assert [each.folder for each in EXERCISES] == sorted(ROOT.glob("exercises/[0-9]*"))
    assert [each.number for each in EXERCISES] == list(range(1, len(EXERCISES) + 1))
    assert len({each.topic for each in EXERCISES}) == len(EXERCISES)


@pytest.mark.slow  # and so left out of `make test`, which a learner may run in a used clone
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda each: each.name)
def test_the_file_to_edit_is_the_kept_starter(exercise):
    assert exercise.answer.read_text() == exercise.starter.read_text()
