"""Workspaces that releases 0.1.0 and 0.2.0 made are brought up to date, and give verdicts.

The archives hold what those releases wrote, less pictures. In 0.2.0's, the folder named by
.pilab/course.json was replaced by one that does not exist.
"""

import errno
import json
import sys
import tarfile
from pathlib import Path

import pytest

from pilab.base.errors import UsageError
from pilab.base.processes import run
from pilab.course.exercises import exercises_in, find_exercise
from pilab.learn import workspace as workspaces
from pilab.learn.grader import grade
from pilab.learn.manifest import MANIFEST, is_out_of_step, pilab_version
from pilab.learn.old_checks import with_todays_imports
from pilab.learn.own_course import course_to_serve
from pilab.learn.workspace import init_workspace
from tests.support.commands import python

OWN_EXERCISE = {
    "exercises/90_twice/README.md": "# Twice\n"
    "**Lesson:** [Pi](../../lessons/01_estimating_pi.md) **Time:** 5 minutes",
    "exercises/90_twice/hints.md": "",
    "exercises/90_twice/twice.py": "def twice(n): return 2 * n",
    "exercises/90_twice/test_twice.py": "import pilab.learn.result\n"
    "from pilab.learn import probes\n"
    "def test_it(learner):\n"
    "    assert pilab.learn.result.Result and probes.peak_bytes\n"
    "    learner.compare('twice', [(3,)])\n",
    "solutions/90_twice/twice.py": "def twice(n): return n + n",
    "solutions/90_twice/starter.txt": "",
}


def unpacked(name, folder):
    with tarfile.open(Path(__file__).with_name(name)) as archive:
        for member in archive:
            if member.isfile() and member.name.startswith("workspace/"):
                write(folder / member.name, archive.extractfile(member).read())
    (folder / "workspace/.pilab/class.json").unlink(missing_ok=True)
    return folder / "workspace"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.fixture
def first(tmp_path, monkeypatch):
    """The current folder: a workspace of 0.1.0, with an instructor's own exercise added."""
    workspace = unpacked("stored-0.1.0.tar.gz", tmp_path)
    for name, text in OWN_EXERCISE.items():
        write(workspace / name, text.encode())
    monkeypatch.chdir(workspace)
    return workspace


@pytest.fixture
def second(tmp_path, monkeypatch):
    """The current folder: a workspace of 0.2.0, from a course with its own exercise and quiz."""
    workspace = unpacked("course-workspace-0.2.0.tar.xz", tmp_path)
    monkeypatch.chdir(workspace)
    return workspace


@pytest.mark.slow
def test_the_first_command_updates_the_workspace_and_loses_no_edit(first, pilab):
    edited = ["exercises/conftest.py", "exercises/03_find_the_hotspot/test_find_the_hotspot.py"]
    for name in [*edited, "lessons/index.md", "code/pi_helpers.py"]:
        with open(name, "a") as file:
            file.write(f"# my note in {name}\n")
    answer = find_exercise(first, "1").answer.read_bytes()
    printed = pilab("check", "3", status=1)
    assert printed.count(f"up to date with pilab {pilab_version()}") == 1 and "Not yet" in printed
    assert "diff lessons/index.md .pilab/newer/lessons/index.md" in printed
    assert "my note" in (first / "lessons/index.md").read_text()
    kept = "".join(path.read_text() for path in first.glob("work/kept/*"))
    for name in [*edited, "code/pi_helpers.py"]:
        assert f"my note in {name}" in kept and f"{name} needed a newer version" in printed
    assert find_exercise(first, "1").answer.read_bytes() == answer
    assert python("code/serial_numpi.py", 1000, cwd=first).ok
    assert run([sys.executable, "-m", "pytest", "exercises/90_twice"], cwd=first, timeout=120).ok
    assert "up to date" not in pilab("list")


@pytest.mark.slow
def test_a_workspace_that_cannot_be_written_still_gives_verdicts(first, pilab, monkeypatch):
    def read_only(path):
        raise OSError(errno.EROFS, "Read-only file system", str(path))

    monkeypatch.setattr(workspaces, "locked", read_only)
    printed = pilab("check", "3", status=1)
    assert "Not yet" in printed and "not brought up to date (Read-only" in printed
    assert "Solved" in pilab("check", "90")
    assert is_out_of_step(first)


@pytest.mark.slow
def test_an_old_course_is_kept_without_its_quiz(second, pilab):
    assert len(list(second.rglob("quiz.*"))) >= 3
    assert "up to date" in pilab("list")
    assert not [*second.rglob("quiz.*"), *second.rglob("instructor-guide.*")]
    assert exercises_in(second)[-1].number == 80
    exercise = find_exercise(second, "80")
    assert grade(exercise, exercise.solution).passed
    with pytest.raises(UsageError, match="only in /courses/ours"):
        course_to_serve(second)


def test_a_quiz_that_was_edited_stays(second):
    (second / "docs/quiz.md").write_text("mine")
    init_workspace(second)
    assert (second / "docs/quiz.md").read_text() == "mine"


def test_earlier_releases_refuse_todays_manifest(workspace_template):
    assert json.loads((workspace_template / MANIFEST).read_text())["version"] > 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"from pilab.learn.result import Result\r\n", b"from pilab.checks import Result\r\n"),
        (
            b"from pilab.learn import probes as p, result",
            b"from pilab import checks as p, checks as result",
        ),
        (b"from pilab.learn.grader import grade", b"from pilab.learn.grader import grade"),
    ],
)
def test_old_imports_are_rewritten(old, new):
    assert with_todays_imports(old) == new
