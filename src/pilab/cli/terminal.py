"""Where commands print. It does without rich, which takes long to load."""

import os
import sys
import textwrap
from pathlib import Path

import typer

from pilab.base.text import printable

COLOURS = ("red", "green", "yellow", "blue", "magenta", "cyan")


def say(text: str = "", style: str | None = None) -> None:
    """Print a line whole, so that a path or a command in it can be pasted.

    The style is a colour, "bold" or "dim", or several of those, as in "bold red".
    """
    _print(text, style or "", to_errors=False)


def paragraph(text: str, style: str | None = None) -> None:
    """Print prose, wrapped to fit any terminal."""
    say(textwrap.fill(text, 79, break_on_hyphens=False, break_long_words=False), style)


def complain(text: str) -> None:
    _print(text, "red", to_errors=True)


def note(text: str) -> None:
    """Print apart from the command's own output, which may be going to a file."""
    _print(text, "", to_errors=True)


def clear_screen() -> None:
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        print(end="\x1b[2J\x1b[H", flush=True)


def _print(text: str, style: str, to_errors: bool) -> None:
    stream, text, words = sys.stderr if to_errors else sys.stdout, printable(text), style.split()
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    if words and stream.isatty() and not is_plain:
        colour = next((word for word in words if word in COLOURS), None)
        text = typer.style(
            text, fg=colour, bold="bold" in words or None, dim="dim" in words or None
        )
    print(text, file=stream, flush=True)


def as_typed(path: Path) -> str:
    """The path as one would type it from the current folder."""
    return min(os.path.relpath(path), str(path), key=len)
