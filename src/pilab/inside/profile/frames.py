"""Finds the user's own lines in a running call stack."""

from collections.abc import Iterator
from functools import cache
from types import CodeType, FrameType

from pilab.inside.private.cpython import function_name, is_entering
from pilab.inside.profile.records import CodeLine, Job, Stack

MOST_LIBRARY_LINES = 100_000  # are remembered


def outwards(frame: FrameType | None, end: FrameType | None = None) -> Iterator[FrameType]:
    """Yield the frame and then its callers, up to but not including `end`."""
    while frame is not None and frame is not end:
        yield frame
        frame = frame.f_back


class Locator:
    """Turns frames into lines, and remembers them, since a frame works its line out anew."""

    def __init__(self, job: Job) -> None:
        self.owns, self.traced = cache(job.owns), job.traced
        self.forked_at: FrameType | None = None  # Beyond it, a worker's stack is its parent's.
        self._known: dict[tuple[int, int], CodeLine] = {}  # by the code's id and the instruction
        self._kept_alive: list[CodeType] = []  # so that those ids are not used again

    def line_of(self, frame: FrameType) -> CodeLine:
        code = frame.f_code
        if place := self._known.get(key := (id(code), frame.f_lasti)):
            return place
        place = CodeLine(code.co_filename, function_name(code), frame.f_lineno or 0)
        if len(self._known) < MOST_LIBRARY_LINES or self.owns(place.file):
            self._known[key] = place
            self._kept_alive.append(code)
        return place

    def stack(self, frame: FrameType | None) -> Stack:
        """Return the lines that are running. A line of a recursion is there only once."""
        if frame and is_entering(frame):  # Python stops here first after the caller's own work.
            frame = frame.f_back
        return tuple(dict.fromkeys(map(self.line_of, outwards(frame, self.forked_at))))

    def own_line(self, stack: Stack) -> CodeLine | None:
        """Return the innermost line of the user's own."""
        return next((line for line in stack if self.owns(line.file)), None)

    def own_lines(self, frame: FrameType | None) -> list[CodeLine]:
        """Return the user's lines in the stack, the innermost first."""
        frames = outwards(frame, self.forked_at)
        return [self.line_of(each) for each in frames if self.owns(each.f_code.co_filename)]

    def responsible(self, frame: FrameType) -> CodeLine:
        """Return the innermost line of the user's own, or else the frame's line in a library."""
        for each in outwards(frame, self.forked_at):
            if self.owns(each.f_code.co_filename):
                return self.line_of(each)
        return self.line_of(frame)
