"""What a newcomer gets from the last commit. These need a package index."""

import os
import venv

import pytest

from pilab.base.processes import run
from tests.support.commands import ROOT, require

pytestmark = pytest.mark.slow
MATERIAL = ("lessons", "code", "exercises", "solutions", "docs")


def succeed(*command, cwd=None):
    # Compiling every package's source as it is installed would take half of the time.
    finished = run(command, cwd=cwd, timeout=800, env={**os.environ, "PIP_COMPILE": "0"})
    assert finished.ok, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    require("git", "make")
    folder = tmp_path_factory.mktemp("install") / "a clone"
    succeed("git", "clone", "-q", ROOT, folder)
    return folder


@pytest.fixture(scope="module")
def demo(clone):
    """What `make demo` shows. It installs all that pilab needs, for both tests."""
    return succeed("make", "demo", cwd=clone)


def test_make_demo_tells_the_story_and_changes_no_tracked_file(clone, demo):
    parts = ["3.141582", "% Time", "[chunked", "[mpi", "FAIL", "Solved", ".venv/bin/activate"]
    assert [demo.index(part) for part in parts] == sorted(demo.index(part) for part in parts)
    assert succeed("git", "status", "--porcelain", cwd=clone) == ""

    answer = clone / "exercises/01_count_hits/count_hits.py"
    answer.write_text("mine")
    succeed(clone / ".venv/bin/pilab", "reset", "1", cwd=clone)
    assert succeed("git", "status", "--porcelain", cwd=clone) == ""


@pytest.mark.usefixtures("demo")
def test_a_renamed_clone_repairs_its_environment_without_a_package_index(clone):
    script = """PIP_NO_INDEX=1 make install; . .venv/bin/activate; pilab list; kernprof --version
    pip --version; python -c 'import pilab; print("In", pilab.__file__)'"""
    renamed = clone.rename(clone.with_name("Mes cours d'été"))
    try:
        shown = succeed("bash", "-ec", script, cwd=renamed)
        assert "is being repaired" in shown and "From darts to pi" in shown
        assert f"In {renamed}/src" in shown and f"from {renamed}/.venv" in shown
        assert "repaired" not in succeed("make", "install", cwd=renamed)
    finally:
        renamed.rename(clone)
        succeed("make", "install", cwd=clone)


@pytest.mark.usefixtures("demo")
def test_from_a_git_url_it_installs_the_tracked_files_and_makes_a_workspace(clone, tmp_path):
    # A new environment, which borrows the other packages but not the clone's pilab.
    venv.create(tmp_path / "venv", symlinks=True)
    [theirs], [ours] = (at.glob("*venv/lib/*/site-packages") for at in (clone, tmp_path))
    for package in theirs.iterdir():
        if "pilab" not in package.name:
            (ours / package.name).symlink_to(package)
    for name in ("mpirun", "mpiexec.hydra", "hydra_pmi_proxy", "kernprof"):
        (tmp_path / "venv/bin" / name).symlink_to(clone / ".venv/bin" / name)
    for library in clone.glob(".venv/lib/*mpi*"):
        (tmp_path / "venv/lib" / library.name).symlink_to(library)
    succeed(tmp_path / "venv/bin/python", "-m", "pip", "install", "-q", f"git+{clone.as_uri()}")

    packed = {str(path.relative_to(ours)) for path in ours.glob("pilab/**/*") if path.is_file()}
    tracked = succeed("git", "ls-files", "src", *MATERIAL, cwd=clone).splitlines()
    assert packed == {
        name.removeprefix("src/") if name.startswith("src/") else f"pilab/material/{name}"
        for name in tracked
    }

    # tests/exercises grades every solution. Here one of each kind shows that they were installed.
    script = """. venv/bin/activate; pilab init mine; cd mine; make demo site
    eval "$(make -sn test) 11"; pilab check --solutions 3; pilab check --solutions 17
    pilab solution ring --apply; python -m pytest exercises/11_ring"""
    shown = succeed("bash", "-ec", script, cwd=tmp_path)
    assert "Solved" in shown and "Ready for the workshop" in shown
    assert "pass  11_ring" in shown and shown.count("1 of 1 solution passed here") == 3
    assert (tmp_path / "mine/site/index.html").exists()
