"""Each lesson that needs a cluster runs whole inside one, for an ordinary user."""

import shlex

import pytest

from pilab.course.lessons import lessons_in
from tests.support.cluster import on_cluster, ordinary_user, users_workspace
from tests.support.commands import ROOT

pytestmark = [pytest.mark.cluster, pytest.mark.placement]
LESSONS = [lesson for lesson in lessons_in(ROOT) if "cluster" in lesson.needs]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.path.stem)
def test_the_lesson_does_what_it_shows(lesson):
    with users_workspace() as workspace:
        runner = ["python", "-m", "tests.lessons.runner", str(lesson.path)]
        script = shlex.join([*runner, "--workspace", str(workspace)])
        finished = on_cluster(script, user=ordinary_user(), timeout=800)
    assert finished.ok, finished.stdout + finished.stderr
