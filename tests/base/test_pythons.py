"""The choice of the Python that runs a user's program."""

import os
import venv

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.base.pythons import OWN_PYTHON, Python, chosen_python
from pilab.inside.program import run_guarded


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pythons") / "my env"
    venv.create(folder, symlinks=True)
    return folder


def program(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def test_the_active_environment_runs_the_program_without_pilab_installed(bare, monkeypatch):
    monkeypatch.setenv("PATH", str(bare / "bin"), prepend=os.pathsep)
    python = chosen_python()
    command = python.command(run_guarded, "-c", "import sys; print(sys.prefix)")
    assert run(command, timeout=60, env=python.environment()).stdout == f"{bare}\n"
    assert str(bare) in str(python) and not python.has("typer")


def test_with_no_environment_active_pilab_uses_its_own(tmp_path, monkeypatch):
    program(tmp_path / "python", "exit 1")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert chosen_python() == OWN_PYTHON


@pytest.mark.parametrize("ending", ["", "/", "/bin/python"])
def test_an_environment_is_named_by_its_folder_or_its_python(bare, ending, monkeypatch):
    monkeypatch.chdir(bare.parent)
    assert chosen_python(bare.name + ending).path == str(bare / "bin/python")


@pytest.mark.parametrize(
    ("text", "message"),
    [("echo hello", "does not run as a Python"), ("echo Python 3.9.2 /old/python", "too old")],
)
def test_a_program_that_will_not_do_is_refused(tmp_path, text, message):
    with pytest.raises(UsageError, match=message):
        chosen_python(program(tmp_path / "python", text))
    with pytest.raises(UsageError, match="there is no Python at"):
        chosen_python(str(tmp_path / "missing"))


def test_a_missing_package_is_named_with_the_way_to_add_it(bare, tmp_path):
    with pytest.raises(PilabError, match=r"--memory needs memray.*my env.*pip install .*memray"):
        chosen_python(str(bare)).require("memray", "--memory")
    (tmp_path / "conda-meta").mkdir()
    conda = Python(str(tmp_path / "bin/python"), "3.12.0")
    assert conda.how_to_add("memray") == f"conda install -p {tmp_path} -c conda-forge memray"
