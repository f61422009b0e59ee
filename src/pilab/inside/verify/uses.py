"""Follows the program line by line while MPI has a buffer, to see a line that reads or writes it.

Only what is sure to touch the numbers counts: to name an array, or to pass it on, does not.
"""

import array
import ast
import copy
import functools
import itertools
import re
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from types import FrameType
from typing import Any

from pilab.inside.verify.events import CodeSite
from pilab.inside.verify.layouts import Stretch
from pilab.inside.verify.sites import Sites
from pilab.inside.verify.syntax import (
    Unknown,
    is_array,
    is_sequence,
    name_called,
    own_parts,
    statements_in,
    value_of,
)

MOST_LINES = 5000  # followed for one loan, since following slows Python down
MOST_LOOKS = 200  # at one statement
MOST_ROWS = 5000  # of an array with gaps
_READERS = re.compile(
    "abs|all|allclose|any|append|arg(max|min|sort)|array|array_equal|astype|average|bincount|bool"
    "|clip|concatenate|convolve|copy|count_nonzero|cumsum|diff|dot|r?fft|flatten|float|gradient"
    "|histogram|inner|int|interp|isclose|item|list|(nan)?(max|mean|median|min|std|sum)|nonzero|norm"
    "|outer|pad|percentile|print|prod|repr|roll|round|save(txt)?|solve|sort(ed)?"
    "|(h|v|column_)?stack|str|tile|to(bytes|file|list)|trapezoid|tuple|unique|var|vdot|where|copyto"
)
_CHANGERS = ("fill", "sort")
_EXHAUSTERS = ("list", "max", "min", "set", "sorted", "sum", "tuple")  # of a generator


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


@dataclass(frozen=True)
class _Use:
    """An expression whose numbers a statement uses, if it is an array."""

    operand: ast.expr
    writes: bool = False
    through: ast.Call | None = None  # It does so only if this is one of NumPy's or Python's own.
    into: ast.expr | None = None  # It does so only if this is an array, and not a list of them.
    if_one_item: bool = False  # Indexing alone reads one item, but only names a slice.
    over: ast.expr | None = None  # It does so only if this is a sequence, and not an empty one.


@functools.cache
def _uses_in(statement: ast.stmt) -> list[_Use]:
    uses = []
    if isinstance(statement, ast.Assign):
        stores = [target for target in statement.targets if isinstance(target, ast.Subscript)]
        uses += [_Use(target, writes=True, into=target.value) for target in stores]
        uses += [_Use(statement.value, into=target.value) for target in stores]
    elif isinstance(statement, ast.AugAssign):
        uses += [_Use(statement.target, writes=True), _Use(statement.value)]
    elif isinstance(statement, ast.If | ast.While):
        uses.append(_Use(statement.test))
    elif isinstance(statement, ast.For):
        uses.append(_first_item_of(statement.iter))
    # An assertion's message is worked out only if it fails.
    parts = [statement.test] if isinstance(statement, ast.Assert) else own_parts(statement)
    for part in parts:
        uses += _uses_within(part)
    # After a `:=`, a name no longer stands for what it did when the statement began.
    nodes = [node for part in parts for node in ast.walk(part)]
    rebound = {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}
    return [use for use in uses if rebound.isdisjoint(_names_in(use.operand, use.over))]


def _names_in(*nodes: ast.expr | None) -> set[str]:
    parts = [part for node in nodes if node for part in ast.walk(node)]
    return {part.id for part in parts if isinstance(part, ast.Name)}


def _first_item_of(looped_over: ast.expr) -> _Use:
    """A loop may be left early, so only its first item is sure to be read."""
    first = ast.Subscript(looped_over, ast.Constant(0), ast.Load())
    return _Use(first, into=looped_over, if_one_item=True)


@dataclass
class _Replacer(ast.NodeTransformer):
    name: str
    value: ast.expr

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.value if node.id == self.name else node


def _uses_at_both_ends(node: ast.expr, loops: list[ast.comprehension]) -> Iterator[_Use]:
    """Yield the uses in a plain comprehension's first and last turn, which is where a halo lies."""
    (loop, *inner), parts = loops, list(ast.iter_child_nodes(node))[: -len(loops)]
    if inner or loop.ifs or not isinstance(loop.target, ast.Name):
        return
    for part, end in itertools.product(parts, (0, -1)):
        if not any(isinstance(each, ast.comprehension) for each in ast.walk(part)):
            item = ast.Subscript(loop.iter, ast.Constant(end), ast.Load())
            turn = _Replacer(loop.target.id, item).visit(copy.deepcopy(part))
            yield from (replace(use, over=loop.iter) for use in _uses_within(turn))


def _uses_within(node: ast.expr) -> Iterator[_Use]:
    """Yield the uses in the parts of an expression that are sure to be worked out."""
    parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    match node:
        case ast.BoolOp(_, values):
            parts = values[:1]
        case ast.IfExp(test):
            parts = [test]
        case ast.Lambda():
            parts = []
        case ast.GeneratorExp(_, loops):
            parts = [loops[0].iter]
        case ast.ListComp(_, loops) | ast.SetComp(_, loops) | ast.DictComp(_, _, loops):
            parts = [loops[0].iter]
            yield _first_item_of(loops[0].iter)
            yield from _uses_at_both_ends(node, loops)
        case ast.Call(ast.Name(name), [ast.GeneratorExp(_, loops) as inner]) if name in _EXHAUSTERS:
            yield _first_item_of(loops[0].iter)
            yield from _uses_at_both_ends(inner, loops)
        case ast.Compare(_, signs) if not isinstance(signs[0], ast.Is | ast.IsNot):
            parts = parts[:2]
            yield from map(_Use, parts)
        case ast.BinOp() | ast.UnaryOp() | ast.FormattedValue():
            yield from map(_Use, parts)
        case ast.Subscript(container, index, ast.Load()) if "..." not in ast.unparse(index):
            yield _Use(node, into=container, if_one_item=True)
        case ast.Call(function, arguments, keywords):
            parts += [keyword.value for keyword in keywords]
            yield from _uses_by_call(node, function, arguments)
    for part in parts:
        yield from _uses_within(part)


def _uses_by_call(call: ast.Call, function: ast.expr, arguments: list[ast.expr]) -> Iterator[_Use]:
    name, keywords = name_called(call), {each.arg: each.value for each in call.keywords}
    if "where" in keywords or (name in ("array", "astype") and "copy" in keywords):
        return
    if isinstance(function, ast.Attribute) and (_READERS.fullmatch(name) or name in _CHANGERS):
        yield _Use(function.value, writes=name in _CHANGERS)
    if "out" in keywords:
        yield _Use(keywords["out"], writes=True, through=call)
    for position, argument in enumerate(arguments):
        for each in argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]:
            if each is argument or name not in ("list", "tuple"):
                yield _Use(each, writes=name == "copyto" and position == 0, through=call)


def _reads_its_arguments(call: ast.Call, frame: FrameType) -> bool:
    function = value_of(call.func, frame)
    if type(function).__name__ == "ufunc":
        return True
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return package in ("numpy", "builtins") and bool(
        _READERS.fullmatch(getattr(function, "__name__", ""))
    )


def _operand_of(use: _Use, frame: FrameType) -> Any:
    if use.over and not _has_items(value_of(use.over, frame)):
        return None
    if use.through and not _reads_its_arguments(use.through, frame):
        return None
    if use.into and not _holds_numbers(value_of(use.into, frame)):
        return None
    value = value_of(use.operand, frame)
    is_listed = use.through and name_called(use.through) in ("list", "tuple")
    if is_listed and is_array(value) and value.ndim > 1:  # Its rows are only named.
        return None
    return None if use.if_one_item and not (is_array(value) and value.ndim == 0) else value


def _has_items(value: Any) -> bool:
    return is_sequence(value) and bool(value.size if is_array(value) else value)


def _holds_numbers(value: Any) -> bool:
    if is_array(value):
        return not value.dtype.hasobject
    return isinstance(value, bytearray | array.array)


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
        self._frames[frame] = _Followed(_statement_at(frame))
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
        if frame and (caller := self._frames.get(frame)) and caller.statement and caller.touches:
            still = self._touches(caller.statement, frame)
            caller.touches = [touch for touch in caller.touches if touch in still]

    def _touches(self, statement: ast.stmt, frame: FrameType) -> list[tuple[Any, CodeSite, bool]]:
        touches = []
        for use in _uses_in(statement):
            with suppress(Unknown):
                for loan in self._touched(_operand_of(use, frame)):
                    site = CodeSite(frame.f_code.co_filename, statement.lineno)
                    touches.append((loan, site, use.writes))
        return touches


def _statement_at(frame: FrameType) -> ast.stmt | None:
    return statements_in(frame.f_code.co_filename).get(frame.f_lineno)
