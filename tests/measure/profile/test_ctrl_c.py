"""Who gets a Ctrl-C. A stand-in takes the program's place, so that no timing matters."""

import sys

import pytest

from pilab.base.pythons import Python
from pilab.inside.machine import own_placement
from pilab.inside.profile.records import ProcessRecord
from pilab.measure.profile import supervise
from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import run_profile
from tests.support.commands import eventually

STAND_IN = """\
import os, signal, time
signal.signal(signal.SIGINT, lambda *_: (os.mkdir("checkpoint"), os._exit(0)))
os.mkdir("ready")
while True: time.sleep(0.05)
"""


@pytest.fixture
def interrupt(tmp_path, monkeypatch):
    """Press Ctrl-C when the program and its workers have left records with these endings."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "job.py").write_text(STAND_IN)
    job = plan("job.py", [])
    monkeypatch.setattr(Python, "command", lambda *_: [sys.executable, "-S", "job.py"])
    monkeypatch.setattr(supervise, "SECONDS_TO_ANSWER", 0)

    def interrupt(*endings):
        def wait(_job, _child, reader, _timeout):
            assert eventually((tmp_path / "ready").exists, 90)
            for worker, ending in enumerate(endings):
                record = ProcessRecord(0, own_placement(), 0, {}, worker=worker, ending=ending)
                record.save(reader.folder)
            return "interrupt"

        monkeypatch.setattr(supervise, "_wait", wait)
        return run_profile(job)

    return interrupt


def test_a_killed_worker_does_not_cost_the_program_its_checkpoint(interrupt, tmp_path):
    assert interrupt("stopped", "running").end.stopped_by == "interrupt"
    assert (tmp_path / "checkpoint").exists()


def test_a_program_that_does_not_answer_is_ended_without_it(interrupt, tmp_path):
    assert interrupt("running", "stopped").end.stopped_by == "interrupt"
    assert not (tmp_path / "checkpoint").exists()


def test_during_start_up_it_is_a_plain_ctrl_c_that_leaves_no_folder(interrupt, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        interrupt()
    assert not (tmp_path / "checkpoint").exists()  # Python would print pilab's own traceback.
    assert not list((tmp_path / "profiles").iterdir())


def test_a_record_with_no_time_tells_of_no_workers_or_threads(interrupt):
    assert "0.000 s" not in " ".join(interrupt("stopped").remarks())
