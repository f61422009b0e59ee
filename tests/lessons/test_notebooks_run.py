"""Notebooks that need a cluster run twice over on one. test_lessons.py runs all the others."""

import shlex
import sys

import pytest

from pilab.course.lessons import lessons_in
from pilab.course.notebooks import notebook_files
from tests.lessons.notebook import run_notebook
from tests.support.cluster import on_cluster
from tests.support.commands import ROOT

ON_A_CLUSTER = [lesson.path for lesson in lessons_in(ROOT) if "cluster" in lesson.needs]


@pytest.mark.rare
@pytest.mark.cluster
@pytest.mark.parametrize("lesson", ON_A_CLUSTER, ids=lambda path: path.stem)
def test_run_all_reaches_the_end_twice_on_a_cluster(lesson, workspace):
    command = [sys.executable, "-m", "tests.lessons.notebook", str(lesson), str(workspace), "2"]
    finished = on_cluster(shlex.join(command), timeout=800)
    assert finished.ok, finished.stderr


@pytest.mark.slow
def test_a_cell_that_cannot_be_run_again_is_caught(tmp_path):
    unsafe = ["mkdir work/made", "sed -i s/x/xx/ work/a.py"]
    safe = ["# Save as work/a.py\nx = 1", "sed -i s/1/2/ work/a.py", "mkdir -p work/made"]
    lesson = tmp_path / "lessons/01_twice.md"
    for folder in ("lessons", "exercises", "notebooks", "work"):
        (tmp_path / folder).mkdir()
    lesson.write_text("# Twice\n" + "".join(f"```bash\n{each}\n```\n" for each in safe + unsafe))
    for name, content in notebook_files(tmp_path).items():
        (tmp_path / name).write_bytes(content)
    assert [problem.splitlines()[2] for problem in run_notebook(lesson, tmp_path)] == unsafe
