"""Types a line in a browser seat: python -m tests.pis.in_a_seat ADDRESS USER PASSWORD LINE

It is a program of its own, so that the browser can run in the guests' network namespace.
"""

import sys
from types import SimpleNamespace

from tests.support.browser import chromium
from tests.support.seats import new_terminal, sign_in

EMULATED_PATIENCE_MS = 1_200_000


def type_in_a_seat(address, user, password, line):
    with chromium() as browser:
        page = sign_in(browser, address, user, password)
        page.set_default_timeout(EMULATED_PATIENCE_MS)
        page.get_by_role("link", name="01 Estimating pi").first.wait_for()
        terminal = new_terminal(page, SimpleNamespace(user=user))
        page.keyboard.insert_text(f"{line}; exit")
        terminal.press("Enter")
        page.locator(".jp-Terminal").wait_for(state="detached")


if __name__ == "__main__":
    type_in_a_seat(*sys.argv[1:])
