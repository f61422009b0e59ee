"""Every block of every lesson runs, and prints what the lesson shows.

A lesson's notebook is made of the same blocks, so CI runs only a few notebooks, and one lesson
under a second MPI. The rare tests run the rest in both ways.
"""

import importlib.util
import os
import re
import shutil

import pytest

from pilab.course.exercises import exercises_in
from pilab.course.lessons import lessons_in
from tests.lessons.blocks import work_through
from tests.lessons.notebook import run_notebook
from tests.lessons.timetables import ROUTES
from tests.support.commands import ROOT, require

LESSONS = lessons_in(ROOT)
OFF_THE_CLUSTER = [lesson for lesson in LESSONS if "cluster" not in lesson.needs]
QUICK = {0, 1}
WITH_NOTEBOOK = {0, 1, 2, 5}
UNDER_EACH_MPI = {5}
STARTS_RANKS = re.compile(r"\bmpi|srun|sbatch|salloc|\.sh\b|pilab (profile|scale|nodes|doctor)")


def uses_cluster(lesson):
    return any("on cluster" in block.notes for block in lesson.blocks())


def starts_ranks(lesson):
    return any(STARTS_RANKS.search(x.content) for x in lesson.blocks() if x.language == "bash")


def marked(lesson, **conditions):
    conditions["cluster"] = uses_cluster(lesson)
    marks = [getattr(pytest.mark, name) for name, holds in conditions.items() if holds]
    return pytest.param(lesson, id=lesson.path.stem, marks=marks)


@pytest.fixture
def workspace(lesson, tmp_path, workspace_template, course_template):
    """The workspace of the shortest course with the lesson, which must hold all that it uses."""
    name = next((name for name, route in ROUTES.items() if lesson.number in route.lessons), None)
    template = course_template(name) if name else workspace_template
    return shutil.copytree(template, tmp_path / "my pilab")


def require_what_it_needs(lesson):
    if uses_cluster(lesson) and os.geteuid():
        pytest.skip("some of its blocks run on the practice cluster, which needs root")
    for need in lesson.needs:
        if not importlib.util.find_spec(need):
            require(need)


@pytest.mark.parametrize(
    "lesson",
    [
        marked(lesson, slow=lesson.number not in QUICK, mpi=lesson.number in UNDER_EACH_MPI)
        for lesson in OFF_THE_CLUSTER
    ],
)
def test_the_lesson_does_what_it_shows(lesson, workspace):
    require_what_it_needs(lesson)
    problems = work_through(lesson.path, workspace)
    if lesson.number in WITH_NOTEBOOK:
        problems += run_notebook(lesson.path, workspace)
    assert not problems, "\n\n".join(problems)


@pytest.mark.rare
@pytest.mark.parametrize(
    "lesson",
    [marked(x, mpi=starts_ranks(x)) for x in OFF_THE_CLUSTER if x.number not in UNDER_EACH_MPI],
)
def test_the_lesson_can_be_run_again_as_a_notebook(lesson, workspace):
    require_what_it_needs(lesson)
    problems = work_through(lesson.path, workspace) or run_notebook(lesson.path, workspace)
    assert not problems, "\n\n".join(problems)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path.stem)
def test_the_lesson_has_the_usual_parts(lesson):
    assert lesson.text.startswith(f"# Lesson {lesson.number:02}: ")
    for part in ("**Question:**", "**You will learn to:**", "\n## Key points\n"):
        assert part in lesson.text
    assert not re.search(r"^\$ ", lesson.text, re.MULTILINE), "commands carry no prompt"
    assert lesson.path.name in (ROOT / "lessons/index.md").read_text()
    for exercise in exercises_in(ROOT):
        if exercise.lesson == lesson.path.stem:
            link = f"../exercises/{exercise.name}/README.md)"
            assert link in lesson.text
            assert (f"{link} (stretch)" in lesson.text) == exercise.is_stretch
