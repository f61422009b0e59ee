"""`pilab doctor` on one machine. Each fault is really made."""

import os
import re
import shutil
import sys

import pytest

from pilab.base.processes import run
from pilab.cluster.doctor.launch import plain_mpirun_problem
from pilab.mpi.launch import AS_ROOT, Launcher, launch_environment
from tests.support.commands import PILAB, ROOT, pilab, require


def assert_fails_with(finished, *phrases):
    assert finished.returncode == 1, finished.stdout + finished.stderr
    finding = finished.stdout.partition("FAIL  ")[2]
    assert finding.startswith(os.uname().nodename + ": ")
    for phrase in ("Fix: ", *phrases):
        assert phrase in finding
    assert "Traceback" not in finished.stdout + finished.stderr


@pytest.mark.mpi
def test_a_healthy_machine_gets_a_short_answer_and_no_file_is_left(workspace):
    before = set(workspace.iterdir())
    finished = pilab("doctor", cwd=workspace / "code")
    assert finished.ok, finished.stdout
    assert "2 ranks exchanged messages" in finished.stdout
    assert str(workspace) in finished.stdout
    assert finished.stdout.endswith("Ready for the workshop.\n")
    assert len(finished.stdout.splitlines()) <= 8
    assert set(workspace.iterdir()) == before


def test_a_venv_that_is_not_active_is_a_warning(tmp_path):
    finished = run([*PILAB, "doctor"], cwd=tmp_path, env={"PATH": os.defpath}, timeout=120)
    assert finished.ok, finished.stdout
    assert "The venv is not active" in finished.stdout
    assert "`pilab init DIR` makes one" in finished.stdout


def test_it_catches_a_missing_mpi_library(tmp_path):
    finished = pilab("doctor", cwd=tmp_path, env={"MPI4PY_LIBMPI": str(tmp_path / "libmpi.so")})
    assert_fails_with(finished, "finds no MPI library", "pip install")


def test_it_catches_a_package_that_cannot_be_imported(tmp_path):
    (tmp_path / "numpy.py").write_text("import a_library_that_is_gone")
    finished = pilab("doctor", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path)})
    assert_fails_with(finished, "numpy cannot be imported", "a_library_that_is_gone")


def test_a_name_that_looks_like_an_option_is_a_wrong_call(tmp_path):
    finished = pilab("doctor", "--hosts=-V", cwd=tmp_path)
    assert finished.returncode == 2
    assert "not a host name" in finished.stderr


@pytest.mark.slow
def test_it_catches_open_mpis_launcher_with_mpichs_library(tmp_path):
    require("mpirun.openmpi", "mpiexec.hydra")
    (tmp_path / "mpirun").symlink_to(shutil.which("mpirun.openmpi"))
    finished = pilab("doctor", cwd=tmp_path, env={"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert_fails_with(finished, "Open MPI's launcher, but mpi4py loads MPICH", "first on your PATH")


@pytest.mark.slow
def test_it_catches_mpichs_launcher_with_open_mpis_library(tmp_path):
    require("mpirun.openmpi", "mpiexec.hydra")
    finished = pilab("doctor", cwd=tmp_path, env={"MPI4PY_MPIABI": "openmpi"})
    assert_fails_with(
        finished, "MPICH's launcher, but mpi4py loads Open MPI", "unset MPI4PY_MPIABI"
    )


@pytest.mark.slow
def test_it_catches_a_memory_limit_that_is_too_low(tmp_path):
    require("prlimit")
    command = ["prlimit", f"--data={250 * 10**6}", *PILAB, "doctor"]
    finished = run(command, cwd=tmp_path, env=launch_environment(), timeout=120)
    assert_fails_with(finished, "Too little memory: 250 MB")


@pytest.mark.rare
def test_it_catches_a_line_profiler_that_is_too_old(tmp_path):
    install = ["install", "--no-deps", "--target", tmp_path, "line_profiler==4.1.3"]
    installed = run([sys.executable, "-m", "pip", *install], timeout=300)
    assert installed.ok, installed.stderr
    finished = pilab("doctor", cwd=ROOT, env={"PYTHONPATH": str(tmp_path)})
    assert_fails_with(finished, "line_profiler 4.1.3 is too old", "--upgrade")


@pytest.mark.slow
def test_open_mpi_on_few_cores_fails_until_its_fix_is_typed_and_then_checks_run(workspace):
    require("mpirun.openmpi")
    (workspace / "work/mpirun").symlink_to(shutil.which("mpirun.openmpi"))
    path = f"{workspace}/work:{os.environ['PATH']}"
    learners = {"PATH": path, "MPI4PY_LIBMPI": "libmpi.so.40", **AS_ROOT}
    learners["OMPI_MCA_orte_set_default_slots"] = "2"  # as on two cores, whatever this machine has

    def typed(line):
        return run(["bash", "-ec", line], cwd=workspace, env=learners, timeout=180)

    finished = typed("pilab doctor")
    assert_fails_with(finished, "not enough slots")
    fix = re.search("`(export .*?)`", finished.stdout)[1]
    finished = typed(f"{fix}; pilab doctor; mpirun -n 4 true; pilab check --solutions 15")
    assert finished.ok, finished.stdout + finished.stderr


def test_an_abort_in_finalize_is_told_its_cure(tmp_path, monkeypatch):
    # The words are those of pmodels/mpich#7760. The abort itself needs a Mac.
    (mpirun := tmp_path / "mpirun").write_text(
        """#!/bin/sh
        [ "$FI_PROVIDER" = tcp ] && exit
        echo 'Abort(808576911): Fatal error in internal_Finalize: Other MPI error, error stack:
        MPIDI_OFI_handle_cq_error(591)..: OFI poll failed' >&2; exit 1"""
    )
    mpirun.chmod(0o755)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.delenv("FI_PROVIDER", raising=False)
    problem = plain_mpirun_problem(Launcher(str(mpirun), "mpich"), 60)
    assert problem.level == "failure" and "`export FI_PROVIDER=tcp`" in problem.fix
    monkeypatch.setenv("FI_PROVIDER", "tcp")
    assert plain_mpirun_problem(Launcher(str(mpirun), "mpich"), 60) is None
