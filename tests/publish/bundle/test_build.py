"""A real bundle, installed where there is no network."""

import os
import shlex
import shutil
import sys
import zipfile

import pytest

from pilab.base.processes import run
from pilab.course.exercises import exercises_in
from pilab.mpi.launch import AS_ROOT
from pilab.publish.bundle.build import INSTALLER, extras_for
from pilab.publish.bundle.download import download, unmet
from pilab.publish.bundle.targets import chosen_targets
from pilab.publish.bundle.wheel import pack_pilab
from tests.support.commands import ROOT, pilab, python, require
from tests.support.courses import write_course

[HERE] = chosen_targets([], [])
BARE = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", **AS_ROOT}
MAIN_JOB = """
python code/serial_numpi.py 100000
kernprof -l -v code/serial_numpi.py 100000
mpirun -n 4 python code/mpi_numpi.py 1e6
pilab solution 11 --apply
pilab check 11
python -c 'import msgspec, numba, jupyterlab, memray, ziamath, flask, waitress, segno'
"""


def offline(script, cwd):
    """Run a bash script in a network namespace that has only loopback."""
    if os.geteuid():
        pytest.skip("a network namespace needs root")
    require("unshare", "ip")
    command = ["unshare", "--net", "bash", "-ec", f"ip link set lo up\n{script}"]
    finished = run(command, cwd=cwd, env={**BARE, "HOME": str(cwd)}, timeout=800)
    assert finished.ok, finished.stdout + finished.stderr
    return finished.stdout


def install_and_run(home, options, script):
    installer = shlex.join([os.path.realpath(sys.executable), str(home / "usb stick/install.py")])
    return offline(f"{installer} {options}\ncd pilab\nsource .venv/bin/activate\n{script}", home)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A home folder that has a bundle and its installation, and what the main job printed there."""
    require("mpirun.openmpi")
    home = tmp_path_factory.mktemp("home")
    made = pilab("bundle", home / "usb stick", timeout=800)
    assert made.ok, made.stderr
    return home, install_and_run(home, "", MAIN_JOB)


@pytest.mark.slow
def test_a_bundle_installs_and_runs_the_main_job_with_no_network(installed):
    home, said = installed
    assert "Lesson 01" in (home / "usb stick/site/lessons/01_estimating_pi.html").read_text()
    assert "MPI: this machine's own" in said and "% Time" in said and "Solved" in said
    assert not (home / "pilab/.venv/bin/mpirun").exists()
    assert not [*home.rglob("quiz.*"), *home.rglob("instructor-guide.*")]


@pytest.mark.slow
@pytest.mark.rare
def test_installing_again_can_change_the_mpi_and_keeps_the_learners_work(installed):
    said = install_and_run(installed[0], "--mpi bundled", "pilab check 11")
    assert "MPI: MPICH, from the bundle" in said and "Solved" in said


@pytest.mark.slow
@pytest.mark.rare
def test_an_installed_pilab_with_no_source_and_no_index_makes_the_same_bundle(installed):
    home, _ = installed
    shutil.copytree(
        home / "usb stick/wheels", home / "index", ignore=shutil.ignore_patterns("pilab-*")
    )
    index = f"PIP_CONFIG_FILE=/dev/null PIP_NO_INDEX=1 PIP_FIND_LINKS={home}/index"
    offline(f"{index} pilab/.venv/bin/pilab bundle again", home)
    [from_clone] = home.glob("usb stick/wheels/pilab-*")
    assert (home / "again/wheels" / from_clone.name).read_bytes() == from_clone.read_bytes()


@pytest.mark.slow
@pytest.mark.rare
def test_the_set_for_a_64_bit_pi_resolves_completely(tmp_path):
    [pi] = chosen_targets(["pi"], ["3.13"])
    got = download(pack_pilab(tmp_path), list(extras_for(pi, hub=True)), pi, tmp_path)
    wheels = got.wheels
    assert got.left_out == []
    assert unmet("pilab[fast,lab,hub]", wheels, pi) == []
    assert all(wheel.stem.endswith(("-any", "_aarch64")) for wheel in wheels)
    compiled = {wheel.name.partition("-")[0] for wheel in wheels if "aarch64" in wheel.name}
    assert {"numpy", "mpi4py", "mpich", "line_profiler", "numba", "py_spy", "memray"} <= compiled
    assert "msgspec" in compiled


def test_the_hub_goes_only_to_linux_and_only_when_asked_for(tmp_path):
    linux, mac = chosen_targets(["linux", "mac"], [])
    assert "hub" not in extras_for(linux, hub=False) | extras_for(mac, hub=True)
    finished = pilab("bundle", tmp_path, "--platform", "mac", "--hub")
    assert finished.returncode == 2 and "--platform pi" in finished.stderr


def test_the_packed_wheel_holds_the_source_and_the_starters(tmp_path):
    with zipfile.ZipFile(pack_pilab(tmp_path)) as wheel:
        names = wheel.namelist()
        assert {"pilab/cli/app.py", "pilab/publish/site/theme/page.html"} <= set(names)
        assert not [name for name in names if "__pycache__" in name]
        for exercise in exercises_in(ROOT):
            for place, source in exercise.files_of(exercise.starter).items():
                packed = wheel.read(f"pilab/material/{place.relative_to(ROOT)}")
                assert packed == source.read_bytes()


@pytest.mark.slow
def test_a_bundle_that_cannot_be_made_leaves_the_folder_as_it_was(tmp_path, tmp_path_factory):
    no_index = {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    course = write_course(tmp_path_factory.mktemp("course"), "lessons = [0]")
    finished = pilab("bundle", tmp_path, "--course", course, env=no_index)
    assert finished.returncode == 1 and "made while online" in finished.stderr
    assert not list(tmp_path.iterdir())


@pytest.fixture
def stick(tmp_path):
    """A bundle of one wheel, with its installer."""
    shutil.copy(INSTALLER, tmp_path / "install.py")
    for folder in ("targets", "wheels"):
        (tmp_path / folder).mkdir()
    zipfile.ZipFile(tmp_path / "wheels/a-1.whl", "w").close()
    (tmp_path / f"targets/{HERE.name}.json").write_text('{"version": 1, "wheels": ["a-1.whl"]}')
    return tmp_path


def refusal(stick, *options):
    finished = python("install.py", "workspace", *options, cwd=stick)
    assert finished.returncode == 1 and "Traceback" not in finished.stderr
    assert not (stick / "workspace").exists()
    return finished.stderr


def test_the_installer_says_what_machine_the_bundle_is_for(stick):
    (stick / f"targets/{HERE.name}.json").rename(stick / "targets/linux-aarch64-python3.99.json")
    assert f"This is {HERE.name}, but the bundle is for: linux-aarch64-python3.99" in refusal(stick)


def test_the_installer_names_a_wheel_that_was_cut_short(stick):
    (stick / "wheels/a-1.whl").write_bytes(b"PK")
    assert "a-1.whl is missing or damaged" in refusal(stick)


def test_the_installer_leaves_alone_a_folder_that_is_not_an_environment(stick):
    assert "not a working virtual environment" in refusal(stick, "--venv", "wheels")
    assert os.listdir(stick / "wheels") == ["a-1.whl"]
