"""Notices a message that is received into an array which the program can never look at."""

import ast
import functools
import sys
import weakref
from collections.abc import Callable
from types import FrameType
from typing import Any

from pilab.inside.verify.events import CodeSite, Rule
from pilab.inside.verify.syntax import (
    Unknown,
    is_array,
    name_called,
    statements_in,
    tree_of,
    value_of,
)

_MAKE_ROOM = ("empty", "zeros", "ones", "full", "empty_like", "zeros_like", "ones_like")
_MAKE_COPIES = ("copy", "flatten", "ravel", "reshape", "astype", "ascontiguousarray", "array")


def chain_of(array: Any) -> list[Any]:
    """List a NumPy array and those that it is a view of, if the last of them owns the memory."""
    chain = []
    while is_array(array):
        chain.append(array)
        array = array.base
    return chain if chain and array is None and chain[-1].flags.owndata else []


def has_no_name(chain: list[Any], held: int) -> bool:
    """Say whether an array has only `held` references, and those it is a view of have no others."""
    chain.append(object())
    *counts, unreferenced = map(sys.getrefcount, chain)
    references = [count - unreferenced for count in counts]
    return references[:1] == [held] and all(count == 1 for count in references[1:])


class Temporaries:
    """Tells `report` of each line that receives into such an array."""

    def __init__(self, report: Callable[[Rule, CodeSite], None]) -> None:
        self._report = report
        self._watched: dict[CodeSite, weakref.ref[Any]] = {}

    def after_call(self, array: Any, site: CodeSite, caller: FrameType) -> None:
        """See whether the array dies before the caller has gone past the call."""
        if not (chain := chain_of(array)):
            return
        position = id(caller), caller.f_code, caller.f_lasti

        def on_death(_: object) -> None:
            frame: FrameType | None = sys._getframe()
            while frame and (id(frame), frame.f_code, frame.f_lasti) != position:
                frame = frame.f_back
            if frame:
                self._report(rule_for(site), site)

        self._watched[site] = weakref.ref(chain[-1], on_death)
        self.look_for_a_use(array, site, caller)

    def look_for_a_use(self, array: Any, site: CodeSite, caller: FrameType) -> None:
        """See whether the array is a copy with a name, which no line uses afterwards."""
        for name, source in _unused_copies(site):
            is_no_view = len(chain_of(array)) == 1
            if is_no_view and caller.f_locals.get(name) is array and _gives_new(source, caller):
                self._report("unused_copy", site)


def _arguments_at(site: CodeSite) -> list[ast.expr]:
    """Find the expression that gives the call at this site its receiving array."""
    statement = statements_in(site.file).get(site.line)
    calls = [node for node in ast.walk(statement or ast.Pass()) if isinstance(node, ast.Call)]
    call = next((each for each in calls if name_called(each) == site.call), None)
    if call is None:
        return []
    name = site.call.lower()
    has_one = "bcast" in name or "replace" in name or ("recv" in name and "send" not in name)
    position = 0 if has_one else 3 if "sendrecv" in name else 1
    found = [each.value for each in call.keywords if each.arg in ("buf", "recvbuf")]
    found += call.args[position : position + 1]
    return [each.elts[0] if isinstance(each, ast.List | ast.Tuple) else each for each in found]


def _copies_a_part(node: ast.expr) -> bool:
    """Say whether an expression is like `grid[mask]` or `np.ascontiguousarray(grid[:, 0])`."""
    if isinstance(node, ast.Call) and name_called(node) in _MAKE_COPIES:
        return any(map(_copies_a_part, [getattr(node.func, "value", node.func), *node.args[:1]]))
    return isinstance(node, ast.Subscript) and not _makes_room(node.value)


def _makes_room(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and name_called(node) in _MAKE_ROOM


def rule_for(site: CodeSite) -> Rule:
    """Choose how sure the mistake is: an array made only to drop a message into may be meant."""
    return "temporary_part" if any(map(_copies_a_part, _arguments_at(site))) else "temporary"


@functools.cache
def _unused_copies(site: CodeSite) -> list[tuple[str, ast.expr]]:
    """List the receiving array's name and source, if it is set once, from a part, and not used."""
    nodes, unused = list(ast.walk(tree_of(site.file))), []
    for argument in _arguments_at(site):
        if isinstance(argument, ast.Name):
            mentions = [node for node in nodes if getattr(node, "id", None) == argument.id]
            values = [
                n.value for n in nodes if isinstance(n, ast.Assign) and n.targets[0] in mentions
            ]
            if len(mentions) == 2 and len(values) == 1 and _is_a_copy(values[0]):
                unused.append((argument.id, values[0]))
    return unused


def _gives_new(source: ast.expr, frame: FrameType) -> bool:
    """Tell a copy from `ghosts[axis, side]` of a dictionary, which is the stored array itself."""
    if isinstance(source, ast.Call) and name_called(source) in ("copy", "flatten"):
        return True
    part = next(node for node in ast.walk(source) if isinstance(node, ast.Subscript))
    try:
        return is_array(value_of(part.value, frame))
    except Unknown:
        return False


def _is_a_copy(node: ast.expr) -> bool:
    if isinstance(node, ast.Call):
        return name_called(node) in _MAKE_COPIES and _copies_a_part(node)
    # An item of a list is no copy, and a list's index has no commas or brackets.
    return isinstance(node, ast.Subscript) and isinstance(
        node.slice, ast.Tuple | ast.List | ast.Compare
    )
