import sys
import time

import pytest

from pilab.base.errors import PilabError
from pilab.base.processes import run, running
from tests.support.commands import eventually, processes_mentioning

STUBBORN = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(99)"


def test_output_and_status_come_back():
    finished = run(["sh", "-c", r"echo out; printf '\377' >&2; exit 3"], timeout=30)
    assert (finished.returncode, finished.stdout, finished.stderr) == (3, "out\n", "\ufffd")


def test_a_time_limit_ends_a_family_that_ignores_sigterm(tmp_path):
    script = '"$0" -c "$1" "$2" & "$0" -c "$1" "$2"'
    assert run(["sh", "-c", script, sys.executable, STUBBORN, tmp_path], timeout=0.5).timed_out
    assert eventually(lambda: not processes_mentioning(tmp_path))


def test_a_child_ends_when_its_parent_is_killed(tmp_path):
    parent = "import sys; from pilab.base.processes import run; run(sys.argv[1:], timeout=99)"
    with running([sys.executable, "-c", parent, sys.executable, "-c", STUBBORN, tmp_path]) as child:
        assert eventually(lambda: len(processes_mentioning(tmp_path)) == 2)
        time.sleep(0.5)  # the watchdog is told just after the start
        child.kill()
        assert eventually(lambda: not processes_mentioning(tmp_path))


def test_a_missing_program_is_named():
    with pytest.raises(PilabError, match="Cannot start no-such-program"):
        run(["no-such-program"], timeout=1)
