"""Every starter fails, every right answer passes, and every wrong one is told why."""

import shutil

import pytest

from pilab.learn.grader import Grader
from tests.exercises.answers import EXERCISES, allowed_failures, others, uses_ranks

LAST_QUICK_LESSON = 6
DEADLOCK_SCALE = 0.3  # of a learner's time limits, so that wrong answers hang for less long


@pytest.fixture(scope="module")
def grader():
    with Grader() as shared:
        yield shared


def is_passed(grader, exercise, answer, _):
    failure = grader.grade(exercise, answer, warm=True).failure
    assert failure is None, f"{failure.name}\n{failure.message}"


def fails_the_check_that_it_names(grader, exercise, answer, _):
    failure = failure_of(grader, exercise, answer, hurried=uses_ranks(exercise))
    if failure.name.partition("[")[0] not in allowed_failures(answer):
        failure = failure_of(grader, exercise, answer, hurried=False)
    assert failure.name.partition("[")[0] in allowed_failures(answer), failure.message


def fails_once_imported(grader, exercise, starter, folder):
    copy = folder / exercise.answer.name
    (shutil.copytree if starter.is_dir() else shutil.copyfile)(starter, copy)
    message = failure_of(grader, exercise, copy, hurried=uses_ranks(exercise)).message
    assert "before anything could be checked" not in " ".join(message.split())


def failure_of(grader, exercise, answer, hurried):
    scale = DEADLOCK_SCALE if hurried else 1
    failure = grader.grade(exercise, answer, warm=True, time_scale=scale).failure
    assert failure, "it passed"
    if hurried and "outside your file" in " ".join(failure.message.split()):
        return failure_of(grader, exercise, answer, hurried=False)
    assert failure.outcome == "failed", failure.message
    for part in ("Called:", "Got:", "Expected:"):
        assert part in failure.message
    assert "could not use" not in " ".join(failure.message.split()), failure.message
    return failure


def cases():
    """An exercise's answers stand together, since they share their children.

    Under a second MPI, the solution, the starter and one other right answer are enough.
    """
    for exercise in EXERCISES:
        right = [exercise.solution, *others(exercise, "right")]
        answers = [(each, is_passed) for each in right]
        answers += [(each, fails_the_check_that_it_names) for each in others(exercise, "wrong")]
        for answer, deserved in [*answers, (exercise.starter, fails_once_imported)]:
            again = uses_ranks(exercise) and answer in (*right[:2], exercise.starter)
            early = exercise.lesson_number <= LAST_QUICK_LESSON
            quick = answer == exercise.solution or (early and answer == exercise.starter)
            marks = [] if quick else [pytest.mark.slow]
            if again:
                marks.append(pytest.mark.mpi)
            if answer == exercise.solution and not uses_ranks(exercise):
                marks.append(pytest.mark.interpreter)
            name = f"{exercise.name}-{'starter' if answer == exercise.starter else answer.stem}"
            yield pytest.param(exercise, answer, deserved, id=name, marks=marks)


@pytest.mark.parametrize(("exercise", "answer", "deserved"), list(cases()))
def test_an_answer_gets_its_verdict(grader, exercise, answer, deserved, tmp_path):
    deserved(grader, exercise, answer, tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("topic", "wrong", "words"),
    [
        ("box_office", "never_released.py", "A lock was taken and never released."),
        ("in_blocks", "last_is_remainder.py", "calls of count_hits with [0] samples"),
        ("in_blocks", "single_precision_total.py", "as in a float32"),
        ("in_blocks", "subtracts_from_one.py", "Add the two squares first"),
        ("deal_the_blocks", "total_in_32_bits.py", "too large for 32 bits"),
        ("same_scores", "id_before_the_seed.py", "the list [id, seed]"),
        ("independent_work", "empty_piece_counts.py", "An empty piece has no steps"),
        ("parallel_integral", "positive_width.py", "Only the sign is wrong."),
        ("uneven_rows", "collects_in_memory_order.py", "in the order of their memory"),
        ("uneven_rows", "empty_rank_stays_out.py", "without calling Gatherv"),
        ("nearest_mast", "starts_at_the_limit.py", "a real distance can be as large"),
        ("share_the_darts", "rounds_the_estimate.py", "rounded to 5 decimal places"),
        ("swap_a_column", "slice_of_one.py", "As a slice, -1:0 is empty."),
        ("where_it_stops", "whole_microseconds.py", "Compare the exact times."),
        ("where_it_stops", "starts_at_a_thousand.py", "choose another. If you keep the best time"),
        ("where_it_stops", "only_strips.py", "among those you try?"),
        ("the_request", "divides_first.py", "divide by 60 last"),
        ("one_file", "numbers_for_bytes.py", "They must count bytes"),
        ("one_file", "counts_its_own_rows.py", "Count only the ranks before it."),
        ("a_pool_of_workers", "close_scores_tie.py", "close, but not equal"),
        ("message_cost", "set_of_times.py", "A set keeps only one"),
        ("halo_exchange", "without_the_ends.py", "Only a part of that halo"),
        ("when_to_stop", "length_of_the_changes.py", "a sum or a norm"),
        ("share_the_darts", "no_hits_as_none.py", "The total is 0"),
    ],
)
def test_the_message_names_the_mistake(grader, topic, wrong, words):
    exercise = next(each for each in EXERCISES if each.topic == topic)
    failure = grader.grade(exercise, exercise.solutions / "wrong" / wrong, warm=True).failure
    assert words in " ".join(failure.message.split())


def test_a_starter_that_cannot_be_imported_would_be_noticed(grader, tmp_path):
    broken = tmp_path / "starter.txt"
    broken.write_text("import no_such_package")
    with pytest.raises(AssertionError, match="before anything"):
        fails_once_imported(grader, EXERCISES[0], broken, tmp_path)
