"""Follows the program line by line while MPI has a buffer, to see a line that uses it."""

import array
import ast
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import FrameType
from typing import Any

from pilab.inside.verify.events import CodeSite
from pilab.inside.verify.layouts import Stretch
from pilab.inside.verify.operands import operand_of, uses_in
from pilab.inside.verify.sites import Sites
from pilab.inside.verify.syntax import (
    Unknown,
    is_array,
    sole_statements_in,
    statements_in,
)

MOST_LINES = 5000  # followed for one loan, since following slows Python down
MOST_LOOKS = 200  # at one statement
MOST_ROWS = 5000  # of an array with gaps


def stretches_of(value: Any) -> list[Stretch]:
    """List the addresses of an array's items, in order. The list is empty for anything else."""
    if isinstance(value, bytearray | array.array | memoryview):
        if not memoryview(value).contiguous:
            return []
        memory = sys.modules["mpi4py.MPI"].buffer(value)
        return [(memory.address, memory.address + len(memory))] if len(memory) else []
    if not (is_array(value) and value.size):
        return []
    starts, run = [value.__array_interface__["data"][0]], value.itemsize
    for stride, count in sorted(zip(value.strides, value.shape, strict=True)):
        if stride == run:
            run *= count
        elif len(starts) * count > MOST_ROWS:
            return []
        else:
            starts = [start + stride * index for index in range(count) for start in starts]
    return sorted((start, start + run) for start in starts)


@dataclass
class _Followed:
    """The statement that a frame is running, and the loans that it is about to touch."""

    statement: ast.stmt | None
    touches: list[tuple[Any, CodeSite, bool]] = field(default_factory=list)


class UseWatcher:
    """Calls `used(loan, site, writes)` once a statement has touched what `touched` says is lent."""

    def __init__(
        self,
        sites: Sites,
        touched: Callable[[Any], list[Any]],
        used: Callable[[Any, CodeSite, bool], None],
    ) -> None:
        self._owns, self._touched, self._used = sites.owns, touched, used
        self._frames: dict[FrameType, _Followed] = {}
        self._looks: Counter[ast.stmt] = Counter()
        self._lines_left = 0

    def watch(self, caller: FrameType) -> None:
        """Begin to follow, unless a debugger does. Another thread could end a loan in mid-line."""
        if threading.active_count() > 1 or sys.gettrace() not in (None, self._on_call):
            return
        self._lines_left = MOST_LINES
        frame: FrameType | None = caller
        while frame:
            if frame not in self._frames and self._is_followed(frame):
                self._frames[frame] = _Followed(_statement_at(frame))
                frame.f_trace = self._on_line
            frame = frame.f_back
        sys.settrace(self._on_call)

    def stop(self) -> None:
        if sys.gettrace() == self._on_call:
            sys.settrace(None)
            for frame in self._frames:
                frame.f_trace = None
            self._frames.clear()

    def excuse_this_statement(self) -> None:
        """A statement that waits or tests may use a buffer after that."""
        for followed in list(self._frames.values()):
            followed.touches.clear()

    def _is_followed(self, frame: FrameType) -> bool:
        name = frame.f_code.co_name
        is_expression = name.startswith("<") and name != "<module>"
        return self._owns(frame.f_code.co_filename) and not is_expression

    def _on_call(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        if not self._is_followed(frame):
            return None
        # This is None in a one-line `def`, so that its body counts as a new statement.
        statement = statements_in(frame.f_code.co_filename).get(frame.f_lineno)
        self._frames[frame] = _Followed(statement)
        return self._on_line

    def _on_line(self, frame: FrameType, event: str, _argument: Any) -> Any:
        if (followed := self._frames.get(frame)) is None:
            return None
        statement = _statement_at(frame) if event == "line" else None
        if event == "exception":
            followed.touches.clear()
        elif event == "return" or statement is not followed.statement:
            for touch in followed.touches:
                self._used(*touch)
            self._frames[frame] = _Followed(statement, self._look(statement, followed, frame))
        if event == "return":
            del self._frames[frame]
            self._look_again(frame.f_back)
        self._lines_left -= 1
        if not self._lines_left:
            self.stop()
            return None
        return self._on_line

    def _look(
        self, statement: ast.stmt | None, before: _Followed, frame: FrameType
    ) -> list[tuple[Any, CodeSite, bool]]:
        if statement is None or self._looks[statement] > MOST_LOOKS:
            return []
        self._looks[statement] += 1
        if isinstance(statement, ast.For):  # What it loops over is worked out only once.
            last_line = before.statement.lineno if before.statement else statement.lineno
            if last_line >= statement.lineno:
                return []
        return self._touches(statement, frame)

    def _look_again(self, frame: FrameType | None) -> None:
        """A function that the statement called may have given its names to other arrays."""
        while frame and frame not in self._frames:  # A comprehension may lie between.
            frame = frame.f_back
        if frame and (caller := self._frames.get(frame)) and caller.statement and caller.touches:
            still = self._touches(caller.statement, frame)
            caller.touches = [touch for touch in caller.touches if touch in still]

    def _touches(self, statement: ast.stmt, frame: FrameType) -> list[tuple[Any, CodeSite, bool]]:
        touches = []
        for use in uses_in(statement):
            with suppress(Unknown):
                for loan in self._touched(operand_of(use, frame)):
                    site = CodeSite(frame.f_code.co_filename, statement.lineno)
                    touches.append((loan, site, use.writes))
        return touches


def _statement_at(frame: FrameType) -> ast.stmt | None:
    code = frame.f_code
    sole = sole_statements_in(code.co_filename).get((code.co_name, code.co_firstlineno))
    return sole or statements_in(code.co_filename).get(frame.f_lineno)
