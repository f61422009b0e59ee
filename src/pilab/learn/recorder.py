"""Runs one answer's checks under pytest, and writes down how each of them went."""

import os
import sys
import tempfile
from pathlib import Path

import pytest

from pilab.checks.disk import is_no_room
from pilab.checks.plugin import FOUND_DISK_FULL, SHARED_POOL
from pilab.checks.sandbox.pool import SandboxPool
from pilab.learn.grader import GradingReply, GradingRequest
from pilab.learn.verdict import Check

PYTEST_OPTIONS = (
    *("-xq", "--assert=plain", "--import-mode=importlib", "--capture=no", "--tb=short"),
    *("--noconftest", "-c", os.devnull, "--rootdir=.", "--confcutdir=."),
    *("-p", "pilab.checks.plugin"),
    *(f"-pno:{name}" for name in ("cacheprovider", "unraisableexception", "faulthandler")),
)


class _Recorder:
    """The pytest plugin for one answer."""

    def __init__(self, pool: SandboxPool, scratch: str) -> None:
        self._pool, self._scratch = pool, scratch
        self.checks: dict[str, Check] = {}
        self.disk_full = False

    def pytest_addoption(self, parser: pytest.Parser) -> None:
        parser.addoption("--answer", type=Path)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        session.config.stash[SHARED_POOL] = self._pool
        os.chdir(self._scratch)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        self.checks[item.name] = Check(item.name, "waiting", "")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "call" or not report.passed:
            name = report.nodeid.partition("::")[2]
            skipped = report.longrepr[2] if isinstance(report.longrepr, tuple) else None
            self.checks[name] = Check(name, report.outcome, skipped or report.longreprtext)

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.disk_full |= is_no_room(excinfo.value)

    def pytest_unconfigure(self, config: pytest.Config) -> None:
        self.disk_full |= FOUND_DISK_FULL in config.stash


def run_checks(request: GradingRequest, pool: SandboxPool) -> GradingReply:
    checks = Path(request.checks)
    sys.modules.pop(checks.stem, None)  # the file may have changed
    os.chdir(checks.parent)  # pytest takes brackets in a whole path for parameters
    try:
        with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
            recorder = _Recorder(pool, scratch)
            places = [f"--answer={request.answer}", f"--basetemp={scratch}/tmp"]
            pytest.main([checks.name, *PYTEST_OPTIONS, *places], plugins=[recorder])
    except OSError as error:
        if not is_no_room(error):
            raise
        return GradingReply([], disk_full=True)
    return GradingReply(list(recorder.checks.values()), recorder.disk_full)
