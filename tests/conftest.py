import functools
import os
import shutil
import signal
import sys

import pytest

from pilab.base.processes import tool_environment
from pilab.cli.app import main
from pilab.course.named_courses import course_folder
from pilab.learn.workspace import init_workspace

os.environ["PATH"] = tool_environment()["PATH"]
# Users do not set this. It would hide a missing flush, and let ranks' lines mix.
os.environ.pop("PYTHONUNBUFFERED", None)
# `&` and nohup start a job deaf to these, and the children under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("cluster") or item.get_closest_marker("rare"):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so a skip there means that something went missing."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report


pytest_make_collect_report = pytest_runtest_makereport  # a whole file can be skipped too


@pytest.fixture(scope="session")
def workspace_template(tmp_path_factory):
    """Copy this, and never change it."""
    folder = tmp_path_factory.mktemp("template")
    init_workspace(folder)
    return folder


@pytest.fixture
def workspace(tmp_path, workspace_template):
    """A new workspace, with a space in its path as learners' often have."""
    return shutil.copytree(workspace_template, tmp_path / "my pilab")


@pytest.fixture(scope="session")
def course_template(tmp_path_factory):
    """Gives the workspace of a named course. Copy it, and never change it."""

    @functools.cache
    def made(name):
        folder = tmp_path_factory.mktemp(name)
        init_workspace(folder, course_folder(name))
        return folder

    return made


@pytest.fixture
def pilab(monkeypatch, capsys):
    """Runs a command in this process, and gives all that it printed."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["pilab", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = "".join(capsys.readouterr())
        assert (ended.value.code or 0) == status, printed
        return printed

    return run
