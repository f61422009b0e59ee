"""Where commands print. Markup is off, so that square brackets in anyone's text stay text."""

import os
from pathlib import Path

from rich.console import Console

from pilab.base.text import printable

console = Console(markup=False, emoji=False, highlight=False)
errors = Console(markup=False, emoji=False, highlight=False, stderr=True)


def say(text: str = "", style: str | None = None) -> None:
    """Print a line whole, so that a path or a command in it can be pasted."""
    console.print(printable(text), style=style, soft_wrap=True)


def complain(text: str) -> None:
    errors.print(printable(text), style="red", soft_wrap=True)


def shown(path: Path) -> str:
    """The path as one would type it from the current folder."""
    return min(os.path.relpath(path), str(path), key=len)
