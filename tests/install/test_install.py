"""What a newcomer gets from the last commit. These need a package index."""

import sys
import zipfile

import pytest

from pilab.base.processes import run
from tests.support.commands import ROOT, require

pytestmark = pytest.mark.slow
MATERIAL = ("lessons", "code", "exercises", "solutions", "docs")


def succeed(*command, cwd=None):
    finished = run(command, cwd=cwd, timeout=800)
    assert finished.ok, finished.stdout + finished.stderr
    return finished.stdout


@pytest.fixture
def clone(tmp_path):
    require("git", "make")
    succeed("git", "clone", "-q", ROOT, tmp_path / "a clone")
    return tmp_path / "a clone"


def test_make_demo_tells_the_story_and_changes_no_tracked_file(clone):
    shown = succeed("make", "demo", cwd=clone)
    parts = [
        "3.141582",
        "% Time",
        "[chunked",
        "[mpi",
        "FAIL",
        "Solved",
        "source .venv/bin/activate",
    ]
    assert [shown.index(part) for part in parts] == sorted(shown.index(part) for part in parts)
    assert succeed("git", "status", "--porcelain", cwd=clone) == ""

    answer = clone / "exercises/01_count_hits/count_hits.py"
    answer.write_text("mine")
    succeed(clone / ".venv/bin/pilab", "reset", "1", cwd=clone)
    assert succeed("git", "status", "--porcelain", cwd=clone) == ""


def test_the_wheel_holds_exactly_the_tracked_files(clone, tmp_path):
    succeed(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, clone)
    (wheel,) = tmp_path.glob("*.whl")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    tracked = succeed("git", "ls-files", "src", *MATERIAL, cwd=clone).splitlines()
    assert packed == {
        name.removeprefix("src/") if name.startswith("src/") else f"pilab/material/{name}"
        for name in tracked
    }


def test_installed_from_a_git_url_it_makes_a_workspace_that_works(clone, tmp_path):
    succeed(sys.executable, "-m", "venv", tmp_path / "venv")
    succeed(tmp_path / "venv/bin/pip", "install", "-q", f"git+{clone.as_uri()}")
    clone.rename(tmp_path / "gone")
    script = """. venv/bin/activate; pilab init mine; cd mine; make demo site test
    pilab solution ring --apply; pytest exercises/11_ring"""
    shown = succeed("bash", "-ec", script, cwd=tmp_path)
    assert "Solved" in shown and "pass  11_ring" in shown and "solutions passed here" in shown
    assert (tmp_path / "mine/site/index.html").exists()
