"""A pytest plugin that writes down how each check went, for the grader to read."""

import json
from pathlib import Path

import pytest

_outcomes: dict[str, tuple[str, str]] = {}


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--answer", type=Path)
    parser.addoption("--outcomes", type=Path)


def pytest_itemcollected(item: pytest.Item) -> None:
    _outcomes[item.name] = ("waiting", "")


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if report.when == "call" or not report.passed:
        skipped = report.longrepr[2] if isinstance(report.longrepr, tuple) else None
        _outcomes[report.nodeid.partition("::")[2]] = (
            report.outcome,
            skipped or report.longreprtext,
        )


def pytest_unconfigure(config: pytest.Config) -> None:
    config.getoption("outcomes").write_text(json.dumps(_outcomes))
