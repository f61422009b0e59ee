import shlex

import pytest

from pilab.base.processes import run
from tests.support.commands import PILAB


@pytest.mark.parametrize(("typed", "status"), [("list >&-", 0), ("hint nothing 2>&-", 2)])
def test_a_closed_output_changes_nothing_else(workspace, typed, status):
    finished = run(["sh", "-c", f"{shlex.join(PILAB)} {typed}"], cwd=workspace, timeout=120)
    assert (finished.returncode, finished.stdout, finished.stderr) == (status, "", "")
