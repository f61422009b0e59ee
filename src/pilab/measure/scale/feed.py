"""Gives every run of a study the input that was piped to pilab."""

import os
import select
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from pilab.base.errors import UsageError
from pilab.base.processes import scratch_folder
from pilab.base.units import MEGABYTE

MAX_INPUT_BYTES = 100 * MEGABYTE


class Feed:
    """Input is read only once some has come: a pipe that nobody writes to must not stop a study."""

    def __init__(self, source: int, stored: IO[bytes], timeout: float) -> None:
        self.source, self.stored, self.timeout = source, stored, timeout
        self.complete = False

    def has_come(self) -> bool:
        """Whether there is input, or its end, that the next `opened` will be the first to give."""
        return not self.complete and bool(select.select([self.source], [], [], 0)[0])

    @contextmanager
    def opened(self) -> Iterator[int]:
        """A run's input: all of it from the start, or until it comes, a pipe that stays silent."""
        if self.has_come():
            self._store()
        with ExitStack() as stack:
            ends = [os.open(self.stored.name, os.O_RDONLY)] if self.complete else os.pipe()
            for end in ends:
                stack.callback(os.close, end)
            yield ends[0]

    def _store(self) -> None:
        deadline = time.monotonic() + self.timeout
        while select.select([self.source], [], [], max(0, deadline - time.monotonic()))[0]:
            if not (more := os.read(self.source, 2**16)):
                self.stored.flush()
                self.complete = True
                return
            self.stored.write(more)
            if self.stored.tell() > MAX_INPUT_BYTES:
                break
        raise UsageError(
            f"The piped input did not end within {MAX_INPUT_BYTES // MEGABYTE} MB and "
            f"{self.timeout:g} s, so it cannot be given to every run.",
            "Put it in a file, and have the program open that.",
        )


@contextmanager
def feed_from(source: int | None, timeout: float) -> Iterator[Feed]:
    """Feed the runs from the file descriptor `source`, or give them no input if it is None."""
    with (
        open(os.devnull, "rb") as nothing,
        scratch_folder() as scratch,
        open(scratch / "input", "wb") as stored,
    ):
        yield Feed(nothing.fileno() if source is None else source, stored, timeout)
