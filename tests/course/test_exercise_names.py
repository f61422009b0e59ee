import shutil

import pytest

from pilab.base.errors import UsageError
from pilab.course.exercises import exercises_in, find_exercise
from tests.support.commands import ROOT


@pytest.mark.parametrize(
    "typed",
    [
        *["1", "01", "01_count_hits", "count_hits", "Count-Hits", "count hits", "count_hits.py"],
        *["exercises/01_count_hits/", "exercises/01_count_hits/test_count_hits.py"],
    ],
)
def test_an_exercise_is_found_however_it_is_typed(typed):
    assert find_exercise(ROOT, typed).name == "01_count_hits"


def test_a_dot_means_the_exercise_that_you_are_in(monkeypatch):
    monkeypatch.chdir(ROOT / "exercises/11_ring")
    assert find_exercise(ROOT, ".").name == "11_ring"


@pytest.mark.parametrize(
    ("typed", "says"),
    [("count_hots", "Did you mean 01_count_hits"), ("hotspot", "could be any"), ("0", "no exer")],
)
def test_a_doubtful_name_is_refused_with_help(typed, says):
    with pytest.raises(UsageError, match=says):
        find_exercise(ROOT, typed)


def test_a_learners_copy_of_a_folder_is_not_an_exercise(workspace):
    before = exercises_in(workspace)
    shutil.copytree(before[0].folder, f"{before[0].folder} copy")
    assert exercises_in(workspace) == before


def test_an_exercise_left_from_another_course_is_explained_to_the_learner(workspace):
    shutil.copytree(exercises_in(workspace)[0].folder, workspace / "exercises/80_ours")
    with pytest.raises(UsageError, match="80_ours is not part of this workspace's course"):
        find_exercise(workspace, "80")
