"""Every lesson's notebook runs from top to bottom in a new workspace."""

import re
import shlex
import sys

import nbformat
import pytest

from pilab.course.lessons import lessons_in
from pilab.learn.workspace import init_workspace
from tests.support.cluster import on_cluster
from tests.support.commands import ROOT
from tests.support.notebooks import printed, run_all


def with_marks(lesson):
    marks = [pytest.mark.cluster if "cluster" in lesson.needs else pytest.mark.slow]
    marks += [pytest.mark.mpi] * bool(re.search(r"mpirun -n|srun ", lesson.text))
    return pytest.param(lesson, id=lesson.path.stem, marks=marks)


@pytest.mark.parametrize("lesson", [with_marks(lesson) for lesson in lessons_in(ROOT)])
def test_run_all_reaches_the_end_of_the_notebook(lesson, tmp_path):
    init_workspace(tmp_path)
    path = tmp_path / "notebooks" / f"{lesson.path.stem}.ipynb"
    if "cluster" in lesson.needs:
        command = [sys.executable, "-m", "tests.support.notebooks", str(path)]
        finished = on_cluster(shlex.join(command), timeout=800)
        assert finished.ok, finished.stderr
    else:
        run_all(path)
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert len(cells) > 1 and all(cell.execution_count for cell in cells)
    for cell in cells:
        if re.fullmatch(r"%%shell --may-fail\npilab check \d+", cell.source):
            assert re.search("Not yet|Solved", printed(cell)), printed(cell)
