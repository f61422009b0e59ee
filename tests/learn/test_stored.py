"""Workspaces and progress: nothing of a learner's is lost."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pilab.base.errors import PilabError
from pilab.course.exercises import find_exercise
from pilab.learn.finding import find_workspace
from pilab.learn.manifest import is_as_shipped
from pilab.learn.progress import ExerciseProgress, open_progress
from pilab.learn.workspace import init_workspace
from tests.support.commands import ROOT

PROGRESS_VERSION_1 = """{"format": "pilab-progress", "version": 1, "exercises": {"01_count_hits":
{"solved": false, "attempts": 2, "hints": 1, "saw_solution": true, "checked_at": 20.5,
"failing_check": "test_x", "failing_since": 10}}}"""


@pytest.fixture
def empty(tmp_path):
    """Progress needs nothing else of a workspace."""
    (tmp_path / ".pilab").mkdir()
    return tmp_path


def test_init_again_keeps_changes_and_restores_what_is_missing(workspace):
    mine = ["exercises/01_count_hits/count_hits.py", "notebooks/00_setup.ipynb"]
    for name in mine:
        (workspace / name).write_text("mine")
    (workspace / "code/serial_numpi.py").unlink()
    changes = init_workspace(workspace)
    assert (sorted(changes.kept), changes.added) == (mine, ["code/serial_numpi.py"])
    assert all((workspace / name).read_text() == "mine" for name in mine)


def test_init_updates_a_file_that_is_as_an_older_pilab_wrote_it(workspace):
    (workspace / "lessons/index.md").write_text("old")
    files = {"lessons/index.md": hashlib.sha256(b"old").hexdigest()}
    manifest = {"format": "pilab-workspace", "version": 1, "files": files}
    (workspace / ".pilab/workspace.json").write_text(json.dumps(manifest))
    assert is_as_shipped(workspace, workspace / "lessons/index.md")
    assert init_workspace(workspace).updated == ["lessons/index.md"]


def test_init_overwrites_nothing_in_a_folder_that_it_did_not_make(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    for _ in range(2):
        assert init_workspace(tmp_path).kept == ["README.md"]
    assert not (tmp_path / "solutions").exists()


def test_a_site_inside_a_workspace_is_not_taken_for_one(workspace):
    for folder in ("lessons", "exercises"):
        (workspace / "site" / folder).mkdir(parents=True)
    assert find_workspace(workspace / "site/lessons") == workspace


def test_progress_of_version_1_opens_whole(empty):
    (empty / ".pilab/progress.json").write_text(PROGRESS_VERSION_1)
    with open_progress(empty) as progress:
        assert progress.exercises == {
            "01_count_hits": ExerciseProgress(False, 2, 1, True, 20.5, "test_x", 10)
        }


@pytest.mark.parametrize(
    "damaged",
    ["", "[]", "\0\0", PROGRESS_VERSION_1[:90], PROGRESS_VERSION_1.replace(": 2,", ': "2",')],
)
def test_damaged_progress_is_kept_and_replaced(empty, damaged):
    (empty / ".pilab/progress.json").write_text(damaged)
    with open_progress(empty) as progress:
        assert progress.damaged_copy.read_text() == damaged
    with open_progress(empty) as progress:
        assert progress.damaged_copy is None


def test_progress_from_a_newer_pilab_is_left_alone(empty):
    path = empty / ".pilab/progress.json"
    path.write_text(newer := PROGRESS_VERSION_1.replace('"version": 1', '"version": 99'))
    with pytest.raises(PilabError, match="Upgrade"), open_progress(empty):
        pass
    assert path.read_text() == newer


def test_updates_at_the_same_time_all_count(empty):
    exercise = find_exercise(ROOT, "1")

    def attempt(_):
        with open_progress(empty) as progress:
            progress.of(exercise).attempts += 1

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(attempt, range(40)))
    with open_progress(empty) as progress:
        assert progress.of(exercise).attempts == 40
