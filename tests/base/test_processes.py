import sys

import pytest

from pilab.base.errors import PilabError
from pilab.base.processes import run, running, wait_for
from tests.support.commands import eventually, processes_mentioning

STUBBORN = "import signal, time; signal.signal(15, signal.SIG_IGN); time.sleep(99)"


def test_output_and_status_come_back():
    finished = run(["sh", "-c", r"echo out; printf '\377' >&2; exit 3"], timeout=30)
    assert (finished.returncode, finished.stdout, finished.stderr) == (3, "out\n", "\ufffd")


def test_a_time_limit_ends_a_family_that_ignores_sigterm(tmp_path):
    script = '"$0" -c "$1" "$2" & "$0" -c "$1" "$2"'
    assert run(["sh", "-c", script, sys.executable, STUBBORN, tmp_path], timeout=0.5).timed_out
    assert eventually(lambda: not processes_mentioning(tmp_path))


PARENT = """import sys, time
from pathlib import Path
from pilab.base.processes import running, scratch_folder
with scratch_folder() as scratch, running(sys.argv[1:]):
    (scratch / "ready").touch()
    time.sleep(99)
"""


@pytest.mark.slow
def test_a_child_and_a_scratch_folder_go_when_their_parent_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with running([sys.executable, "-c", PARENT, sys.executable, "-c", STUBBORN, tmp_path]) as child:
        assert eventually(lambda: list(tmp_path.glob("*/ready")))
        child.kill()
        assert eventually(lambda: not processes_mentioning(tmp_path))
        assert eventually(lambda: not list(tmp_path.iterdir()))


@pytest.mark.parametrize(
    ("command", "timeout", "give_up", "why"),
    [
        ("true", None, False, (False, False)),
        ("sleep 99", 0.01, False, (True, False)),
        ("sleep 99", None, True, (False, True)),
    ],
)
def test_waiting_says_why_it_stopped(command, timeout, give_up, why):
    with running(command.split()) as child:
        waited = wait_for(child, timeout, lambda: give_up)
        assert (child.returncode is None) == any(why)
    assert (waited.timed_out, waited.gave_up) == why


def test_a_job_is_asked_at_intervals_and_the_last_is_cut_to_the_limit(monkeypatch):
    pauses = []
    monkeypatch.setattr("time.perf_counter", lambda: sum(pauses))
    waited = wait_for(pauses.append, timeout=5, every=2)
    assert (pauses, waited.seconds, waited.timed_out) == ([2, 2, 1], 5, True)


def test_a_missing_program_is_named():
    with pytest.raises(PilabError, match="Cannot start no-such-program"):
        run(["no-such-program"], timeout=1)
