"""A disk that fills during a check is named, and is never taken for a wrong answer."""

import os
import shutil

import pytest

from pilab.base.processes import run
from pilab.checks.disk import DISK_IS_FULL
from pilab.course.exercises import find_exercise
from pilab.learn.progress import open_progress
from tests.support.commands import PILAB, require

pytestmark = pytest.mark.slow


def check_on_a_small_disk(workspace, folder, kilobytes, number):
    require("unshare")
    if os.geteuid() != 0:
        pytest.skip("mounting a small disk needs root")
    folder.mkdir()
    script = f'mount -t tmpfs -o size={kilobytes}k none "$TMPDIR" && exec "$@"'
    command = ["unshare", "--mount", "sh", "-c", script, "sh", *PILAB, "check", number]
    return run(command, cwd=workspace, env={**os.environ, "TMPDIR": str(folder)}, timeout=180)


@pytest.mark.parametrize(
    ("number", "kilobytes"),
    [("1", 4), ("17", 16), ("42", 2000)],
    ids=["the grader's own files", "a check's files", "a probe's files"],
)
def test_a_right_answer_is_not_failed(workspace, tmp_path_factory, number, kilobytes):
    exercise = find_exercise(workspace, number)
    shutil.copy(exercise.solution, exercise.answer)
    folder = tmp_path_factory.mktemp("d") / "t"
    finished = check_on_a_small_disk(workspace, folder, kilobytes, number)
    assert finished.returncode == 1 and finished.stderr.startswith(DISK_IS_FULL), finished
    assert "FAIL" not in finished.stdout
    with open_progress(workspace) as progress:
        assert progress.of(exercise).attempts == 0
