import pytest

from pilab.learn.grader import Grader
from tests.exercises.answers import EXERCISES
from tests.exercises.mutants import mutants_of
from tests.exercises.mutation import harmless, mutants, survivors


def test_only_the_learners_part_is_mutated_and_comments_stay():
    starter = "def given(): return 1\ndef f(a, b): pass\n"
    source = (
        "def given(): return 1\ndef f(a, b): return 'é', min(a * b, 2) < b  # mark\n"
        "if __name__ == '__main__': f(3, 4)\n"
    )
    found = mutants_of(source, starter, ".py")
    assert all("# mark" in mutant.source for mutant in found)
    assert {mutant.line.partition(", ")[2].partition(", ")[2] for mutant in found} == {
        "min(a * b, 2) <= b",
        "min(a * b, 2) > b",
        "max(a * b, 2) < b",
        "min((a + b), 2) < b",
        "min(a * b, 3) < b",
    }


@pytest.mark.rare
def test_a_mutant_that_passes_is_listed(tmp_path):
    exercise = EXERCISES[0]
    tried = [
        (exercise.solution, path.name, {exercise.answer: path.read_text()})
        for path in (exercise.solution, exercise.starter)
    ]
    with Grader() as grader:
        assert list(survivors(grader, exercise, tried, tmp_path)) == [exercise.solution.name]


def test_each_harmless_mutant_still_exists_and_has_a_reason():
    for exercise in filter(harmless, EXERCISES):
        assert set(harmless(exercise)) <= {name for _, name, _ in mutants(exercise)}, exercise.name
        assert all(harmless(exercise).values()), exercise.name
