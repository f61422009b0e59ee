"""Finds the line of the user's own code that is responsible for a call."""

import functools
import os
from collections.abc import Callable
from types import CodeType, FrameType

from pilab.inside import is_ours
from pilab.inside.verify.events import CodeSite

_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep


@functools.cache
def is_users(file: str) -> bool:
    """Say whether a source file is the user's own, and not a library's."""
    installed = "site-packages" in file or "dist-packages" in file
    return not (installed or is_ours(file) or file.startswith(("<", _STANDARD_LIBRARY)))


def caller_of_ctypes(frame: FrameType) -> FrameType:
    """Go outwards from a frame to the first that is not one of ctypes' own."""
    while frame.f_back and frame.f_globals.get("__name__") == "ctypes":
        frame = frame.f_back
    return frame


class Sites:
    """Gives one `CodeSite` object for each place, since a line's number is slow to work out."""

    def __init__(self, owns: Callable[[str], bool] = is_users) -> None:
        self.owns = owns
        # Each entry keeps its code alive, so that the code's id is not used again.
        self._known: dict[tuple[int, int, str, bool], tuple[CodeSite, CodeType]] = {}

    def of(self, caller: FrameType, call: str = "") -> CodeSite:
        """Return the innermost line that is the user's, or else the caller's own."""
        frame: FrameType | None = caller
        while frame and not self.owns(frame.f_code.co_filename):
            frame = frame.f_back
        direct, frame = frame is caller, frame or caller
        key = id(frame.f_code), frame.f_lasti, call, direct
        if key not in self._known:
            site = CodeSite(frame.f_code.co_filename, frame.f_lineno or 0, call, direct)
            self._known[key] = site, frame.f_code
        return self._known[key][0]
