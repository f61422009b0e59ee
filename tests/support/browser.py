"""Real Chromium, for the tests of pages."""

import shutil
from contextlib import contextmanager

import pytest

from tests.support.commands import require

PATIENCE_MS = 180_000


@contextmanager
def chromium():
    require("chromium")
    sync_api = pytest.importorskip("playwright.sync_api")
    sync_api.expect.set_options(timeout=PATIENCE_MS)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def watched_page(browser, inside, may_fail_to_load=False, **options):
    """A page that must log no error, and ask for nothing but addresses that start with `inside`."""
    faults = []

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def log(line):
        is_allowed = may_fail_to_load and line.text.startswith("Failed to load resource")
        if line.type == "error" and not is_allowed:
            faults.append(line.text)

    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.route(lambda address: not address.startswith(inside), refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", log)
        yield page
    assert faults == []
