"""Bounds what one cell shows, so that a loop that prints can neither freeze the browser's tab
nor fill the notebook's file. The cell itself runs on, and its last lines are shown when it ends."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

MAX_LINES = 1_000
MAX_CHARACTERS = 100_000
MAX_DISPLAYS = 100
LAST_LINES = 30
LAST_CHARACTERS = 5_000
LEFT_OUT = (
    "\n[This cell shows too much, so the rest is left out, except for its last lines. "
    "To stop it, press ■. To keep all that it prints, write that to a file.]\n"
)
VALUE_CUT = "\n[This value is too long to show, so the rest is left out.]"

Write = Callable[[str], object]
Message = dict[str, Any]


class _OutputLimit:
    def __init__(self) -> None:
        self.replaced: list[tuple[Any, Write]] = []  # each stream, and the `write` that it had
        self._count_afresh()

    def _count_afresh(self) -> None:
        self.lines = self.characters = self.displays = 0
        self.last: str | None = None  # the end of the text that was left out, once any was

    def start_cell(self, _cell: object) -> None:
        """Replace the streams' method and not the streams, which loggers and threads hold."""
        if self.replaced:
            return  # A magic such as %%capture runs a cell within the cell.
        self._count_afresh()
        self.replaced = [(stream, stream.write) for stream in (sys.stdout, sys.stderr)]
        for stream, write in self.replaced:
            stream.write = partial(self._write, write)

    def end_cell(self, _result: object) -> None:
        for stream, write in self.replaced:
            stream.write = write
            stream.flush()  # Otherwise the last lines could overtake those on the other stream.
        if self.replaced and self.last:
            print("".join(self.last.splitlines(keepends=True)[-LAST_LINES:]), end="")
        self.replaced = []

    def _write(self, write: Write, text: str) -> int:
        shown = ""
        if self.last is None:
            lines = text[: MAX_CHARACTERS - self.characters].split("\n")
            shown = "\n".join(lines[: MAX_LINES - self.lines + 1])
            self.lines += shown.count("\n")
            self.characters += len(shown)
            write(shown)
            if shown == text:
                return len(text)
            write(LEFT_OUT)
        self.last = ((self.last or "") + text[len(shown) :])[-LAST_CHARACTERS:]
        return len(text)

    def filter_display(self, message: Message) -> Message | None:
        """Drop a picture or a value that is one too many. An animation clears its output."""
        if message["msg_type"] == "clear_output":
            self._count_afresh()
        elif message["msg_type"] == "display_data":
            self.displays += 1
            if self.displays == MAX_DISPLAYS + 1:
                print(LEFT_OUT, end="")
            if self.displays > MAX_DISPLAYS:
                return None
        return message


def _bounded(format_value: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Cut the text of a value that a cell ends with, or displays."""
    forms, metadata = format_value(*args, **kwargs)
    if len(text := forms.get("text/plain", "")) > MAX_CHARACTERS:
        forms["text/plain"] = text[:MAX_CHARACTERS] + VALUE_CUT
    return forms, metadata


def limit_output(ipython: Any) -> None:
    ipython.display_formatter.format = partial(_bounded, ipython.display_formatter.format)
    limit = _OutputLimit()
    ipython.events.register("pre_run_cell", limit.start_cell)
    ipython.events.register("post_run_cell", limit.end_cell)
    if hasattr(ipython.display_pub, "register_hook"):  # IPython in a terminal has no such hook.
        ipython.display_pub.register_hook(limit.filter_display)
