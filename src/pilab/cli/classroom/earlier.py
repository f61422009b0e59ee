"""Says when a folder holds an earlier class, and puts that class away when asked."""

import shlex
import sys
import time
from pathlib import Path

import typer

from pilab.base.text import counted
from pilab.classroom.folder import LONG_GAP_SECONDS, last_used, report_files, start_new_class
from pilab.cli.terminal import as_typed, say

EARLIER_CLASS_SECONDS = 14 * 24 * 3600  # A course that meets weekly is still one class.
NEW_CLASS_ADVICE = "For a new class, add --new-class, which keeps the old records apart."


def put_earlier_class_away(folder: Path) -> None:
    if kept := start_new_class(folder):
        place = shlex.quote(as_typed(kept))
        say(f"The earlier class is kept whole. To see it: pilab class {place}")


def is_new_class_meant(folder: Path) -> bool:
    """Ask if the class may still be going on, since a restart often repeats the morning's line."""
    used = last_used(folder)
    if used is None or time.time() - used > LONG_GAP_SECONDS or not sys.stdin.isatty():
        return True
    say(what_it_holds(folder), "yellow")
    say("With --new-class, everyone must join again. Answer n to go on with this class.")
    return typer.confirm("Put that class away, and start a new one?", default=False)


def offer_new_class(folder: Path) -> None:
    """If the records are old and someone is at the keyboard, ask whether to put them away."""
    if is_earlier_class(folder) and sys.stdin.isatty():
        say(what_it_holds(folder), "yellow")
        if typer.confirm("Put that class away, and start a new one?", default=True):
            put_earlier_class_away(folder)


def is_earlier_class(folder: Path) -> bool:
    used = last_used(folder)
    return used is not None and time.time() - used > EARLIER_CLASS_SECONDS


def what_it_holds(folder: Path) -> str:
    """A sentence on the folder's records and their date, or "" if it has none."""
    if (used := last_used(folder)) is None:
        return ""
    reports = counted(len(report_files(folder)), "report")
    when = time.strftime("%d %B %Y at %H:%M", time.localtime(used))
    return f"{folder} already holds a class, with {reports}, last used on {when}."
