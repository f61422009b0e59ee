"""A real JupyterHub on loopback, with real Unix users that are added and removed again."""

import os
import pwd
import re
import tempfile
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest

from pilab.base.processes import running
from pilab.base.storage import locked
from tests.support.browser import PATIENCE_MS
from tests.support.commands import PILAB, eventually, pilab


@contextmanager
def hub_options():
    """The options of a hub of two seats. The first is its folder."""
    pytest.importorskip("jupyterhub")
    if os.geteuid():
        pytest.skip("adding users needs root")
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o755)
        folder, prefix = Path(scratch, "hub"), f"t{uuid.uuid4().hex[:6]}-"
        try:
            yield [folder, "--seats=2", f"--prefix={prefix}", f"--homes={scratch}/homes"]
        finally:
            eventually(lambda: not processes_of(prefix), 60)
            pilab("hub", folder, "--remove", "--yes")
        assert not [user for user in pwd.getpwall() if user.pw_name.startswith(prefix)]


def choosing_numbers():
    """Two hubs that start at once would choose the same numbers for their users."""
    return locked(Path(tempfile.gettempdir(), "pilab-test-hubs.lock"))


@contextmanager
def hub_of(options, *more):
    """The process of `pilab hub`, and the address that it serves on."""
    with tempfile.NamedTemporaryFile() as log, ExitStack() as starting:
        starting.enter_context(choosing_numbers())
        command = [*PILAB, "hub", *options, "--port=0", *more]
        with running(command, stdout=log, stderr=log) as process:
            printed = Path(log.name).read_text
            eventually(lambda: "Serving." in printed() or process.poll() is not None, 240)
            starting.close()
            assert "Serving." in printed(), printed()
            yield process, re.search(r"seats at (http\S+)", printed())[1]


def sign_in(browser, address, user, password):
    page = browser.new_context(viewport={"width": 1280, "height": 900}).new_page()
    page.set_default_timeout(PATIENCE_MS)
    page.goto(address)
    page.get_by_label("Username").fill(user)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()
    return page


def new_terminal(page, seat):
    """Open a terminal and wait for its prompt, which also names its tab. Returns its keyboard."""
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.locator(".lm-Menu").get_by_text("New", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Terminal", exact=True).click()
    page.locator(".lm-TabBar-tab.lm-mod-current", has_text=f"{seat.user}@").wait_for()
    return page.locator(".jp-Terminal:visible .xterm-helper-textarea")


def in_a_terminal(page, seat, commands):
    """Type the commands into a new terminal, and leave it. Returns what they print."""
    output = Path(seat.home, "typed.txt")
    output.unlink(missing_ok=True)
    terminal = new_terminal(page, seat)
    page.keyboard.insert_text(f"({commands}) >~/typed.txt 2>&1; exit")
    terminal.press("Enter")
    page.locator(".jp-Terminal").wait_for(state="detached")
    return output.read_text()


def processes_of(prefix):
    """The living processes of the users whose names begin so."""
    everyone = psutil.process_iter(["username", "status"])
    living = (each for each in everyone if each.info["status"] != psutil.STATUS_ZOMBIE)
    return [each for each in living if each.info["username"].startswith(prefix)]
