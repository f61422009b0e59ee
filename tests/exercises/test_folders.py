"""What every exercise's folder holds. Nothing is graded here."""

import ast
import re
import sys

import pytest

import pilab.checks
from tests.exercises.answers import EXERCISES, named_check, others, text_of
from tests.support.commands import ROOT

ALLOWED_IMPORTS = {*sys.stdlib_module_names, "numpy", "pytest", "mpi4py", "cloudpickle"}
each_exercise = pytest.mark.parametrize("exercise", EXERCISES, ids=lambda each: each.name)


@each_exercise
def test_the_exercise_is_complete(exercise):
    assert exercise.missing() == []
    assert exercise.page.read_text().startswith(f"# Exercise {exercise.number:02}: ")
    assert 5 <= exercise.minutes <= 40
    assert (ROOT / "lessons" / f"{exercise.lesson}.md").exists()
    assert len(exercise.hints()) >= 2
    assert "TODO" in text_of(exercise.starter)
    assert len(others(exercise, "right")) >= 1
    assert len(others(exercise, "wrong")) >= 2


@each_exercise
def test_the_checks_import_only_the_public_names_of_pilab_checks(exercise):
    for node in ast.walk(ast.parse(exercise.checks.read_text())):
        if isinstance(node, ast.ImportFrom) and node.module == "pilab.checks":
            assert {name.name for name in node.names} <= set(pilab.checks.__all__)
        elif isinstance(node, ast.ImportFrom):
            assert node.module.partition(".")[0] in ALLOWED_IMPORTS
        elif isinstance(node, ast.Import):
            assert {name.name.partition(".")[0] for name in node.names} <= ALLOWED_IMPORTS


@each_exercise
def test_every_check_is_named_by_a_wrong_answer(exercise):
    checks = re.findall(r"^def (test_\w+)", exercise.checks.read_text(), re.MULTILINE)
    assert set(checks) == set(map(named_check, others(exercise, "wrong")))


@each_exercise
def test_a_step_is_never_the_first_check(exercise):
    checks = re.findall(r"^def (test_\w+)", exercise.checks.read_text(), re.MULTILINE)
    assert not checks[0].startswith("test_step_")


@each_exercise
def test_the_task_names_no_exercise_by_its_number(exercise):
    text = "\n".join([exercise.page.read_text().partition("\n")[2], *exercise.hints()])
    assert re.findall(r"(?:[Ee]xercise|pilab \w+)\s+\d+", text) == []
    assert f"pilab check {exercise.topic}\n" in text


def test_every_public_name_is_documented():
    manual = (ROOT / "docs/checks.md").read_text()
    assert [name for name in pilab.checks.__all__ if f"`{name}" not in manual] == []


def test_every_folder_is_an_exercise_with_a_number_and_a_name_of_its_own():
    assert {each.folder for each in EXERCISES} == set(ROOT.glob("exercises/[0-9]*"))
    assert len({each.number for each in EXERCISES}) == len(EXERCISES)
    assert len({each.topic for each in EXERCISES}) == len(EXERCISES)


@pytest.mark.slow  # and so left out of `make test`, which a learner may run in a used clone
@each_exercise
def test_the_file_to_edit_is_the_kept_starter(exercise):
    assert text_of(exercise.answer) == text_of(exercise.starter)
