"""An interceptor lasts as long as its process, so its checks run in a process of their own."""

import re
import sys
from pathlib import Path

import pytest

from pilab.base.processes import run

PROGRAM = Path(__file__).with_name("listened.py")


@pytest.mark.mpi
@pytest.mark.interpreter
def test_listeners_see_and_change_real_mpi_calls():
    result = run([sys.executable, str(PROGRAM)], timeout=60)
    assert result.stderr == ""
    assert result.stdout.split() == re.findall(r"def (check_\w+)", PROGRAM.read_text())
