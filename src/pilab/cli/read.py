"""pilab read"""

import os
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from pilab.base.errors import PilabError, UsageError
from pilab.base.text import in_spans
from pilab.classroom.client import ask
from pilab.classroom.membership import membership_of
from pilab.cli.terminal import say
from pilab.cli.updates import current_workspace
from pilab.course.model import Course

if TYPE_CHECKING:
    from pilab.publish.site.build import Site

SITE = "site"
LOOPBACK = "127.0.0.1"


def command(
    lesson: Annotated[
        int | None, typer.Argument(metavar="[LESSON]", help="Its number. Default: the list.")
    ] = None,
) -> None:
    """Open the lessons as pages in your browser.

    Over ssh, it gives an address to open on your own computer.
    """
    workspace = current_workspace()
    page = page_of(workspace, lesson)
    # The third word is the address by which the learner's computer has reached this one.
    reached_at = os.environ.get("SSH_CONNECTION", "").split()[2:3]
    has_browser = not reached_at and has_desktop()
    if not has_browser and (server := class_server(workspace, page)):
        say(f"Open this in your browser: {server}/{page}")
        return
    from pilab.publish.site.build import build_site

    say("Making the pages...")
    site = build_site(workspace, workspace / SITE)
    if has_browser:
        open_in_browser((workspace / SITE / page).as_uri())
    else:
        serve(site, address_for_browser(reached_at[0]) if reached_at else LOOPBACK, page)


def page_of(workspace: Path, number: int | None) -> str:
    lessons = Course(workspace).lessons
    if number is None:
        return "index.html"
    if number not in lessons:
        raise UsageError(
            f"Your course has no lesson {number}.",
            f"Choose from {in_spans(lessons)}, or add the others: pilab init --all-lessons",
        )
    return f"lessons/{lessons[number].name}.html"


def has_desktop() -> bool:
    """Under WSL there may be a display, but Windows's browser cannot follow a path of Linux's."""
    if sys.platform == "darwin":
        return True
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return has_display and "WSL_DISTRO_NAME" not in os.environ


def class_server(workspace: Path, page: str) -> str | None:
    """The address of the class's server, if it is running and has the page up to date."""
    with suppress(PilabError):
        if membership := membership_of(workspace):
            address = membership.server_address()
            if not ask(address, "", f"has/{quote(page)}").get("has"):
                return None
            server = address.partition("/join/")[0]
            # A server on this very machine may be known here by a name that only works here.
            if not server.startswith(("http://127.", "http://localhost", "http://[::1]")):
                return server
    return None


def open_in_browser(address: str) -> None:
    import webbrowser

    say(f"If no browser opens, open this in one: {address}")
    webbrowser.open(address)


def address_for_browser(reached_at: str) -> str:
    """`ssh pi.local` often arrives at an address such as fe80::1%eth0, which no browser opens."""
    import psutil

    if not (interface := reached_at.partition("%")[2]):
        return reached_at
    addresses = psutil.net_if_addrs().get(interface, [])
    return next((each.address for each in addresses if each.family == socket.AF_INET), LOOPBACK)


def serve(site: "Site", host: str, page: str) -> None:
    from pilab.classroom.server.listening import listening
    from pilab.publish.site.serving import serving

    with listening(host, 0) as listener, serving(site.files, listener) as served:
        say(f"Open this in your browser: {served.address}{page}")
        say("Leave this running while you read, and work in a second terminal. Ctrl-C ends it.")
        say(f"If it does not open, copy the folder {SITE} to your computer, and open index.html.")
        served.server.run()
