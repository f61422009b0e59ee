"""A rank that cannot write its record says so to pilab, and leaves the script alone."""

import errno
import sys

import pytest

from pilab.base.processes import run
from pilab.inside.profile import rank
from pilab.inside.profile.records import Job
from pilab.inside.profile.unsaved import failure_to_save
from pilab.inside.start import arguments_to_run

# Under a limit of 0 bytes a file can be made but not written to, as on a full disk.
SCRIPT = """import multiprocessing, resource, sys
unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (0, unlimited[1]))
worker = multiprocessing.get_context("fork").Process()
"""


def run_rank(source, folder):
    (folder / "job.py").write_text(SCRIPT + source)
    Job("job.py", [], str(folder), 1).save(folder)
    command = [sys.executable, *arguments_to_run(rank.main, str(folder))]
    return run(command, timeout=60)


def test_the_script_and_its_workers_run_to_their_end_in_silence(tmp_path):
    result = run_rank("worker.start(); worker.join(); sys.exit(5 + worker.exitcode)", tmp_path)
    assert (result.returncode, result.stderr) == (5, "")
    assert failure_to_save(tmp_path).errno == errno.EFBIG


@pytest.mark.slow
def test_a_failure_is_forgotten_once_the_record_has_been_saved(tmp_path):
    source = """import glob, time
while not glob.glob("*.unsaved.*"):
    time.sleep(0.01)
resource.setrlimit(resource.RLIMIT_FSIZE, unlimited)"""
    assert run_rank(source, tmp_path).ok
    assert failure_to_save(tmp_path) is None and (tmp_path / "rank-0.json").exists()
