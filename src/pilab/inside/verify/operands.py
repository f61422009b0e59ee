"""Works out, from a statement's syntax, which arrays it reads or writes.

Only what is sure to touch the numbers counts: to name an array, or to pass it on, does not.
"""

import array
import ast
import copy
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from types import FrameType
from typing import Any

from pilab.inside.verify.syntax import (
    Unknown,
    holds,
    is_array,
    is_sequence,
    name_called,
    own_parts,
    value_of,
)

_READERS = re.compile(
    "abs|all|allclose|any|append|arg(max|min|sort)|array|array_equal|astype|average|bincount|bool"
    "|clip|concatenate|convolve|copy|count_nonzero|cumsum|diff|dot|r?fft|flatten|float|gradient"
    "|histogram|inner|int|isclose|item|list|(nan)?(max|mean|median|min|std|sum)|nonzero|norm"
    "|outer|pad|percentile|print|prod|repr|roll|round|save(txt)?|solve|sort(ed)?"
    "|(h|v|column_)?stack|str|tile|to(bytes|file|list)|trapezoid|tuple|unique|var|vdot|where|copyto"
)
_CHANGERS = ("fill", "sort")
_EXHAUSTERS = ("list", "max", "min", "set", "sorted", "sum", "tuple")  # of a generator


@dataclass(frozen=True)
class Use:
    """An expression whose numbers a statement uses, if it is an array."""

    operand: ast.expr
    writes: bool = False
    through: ast.Call | None = None  # It does so only if this is one of NumPy's or Python's own.
    into: ast.expr | None = None  # It does so only if this is an array, and not a list of them.
    if_one_item: bool = False  # Indexing alone reads one item, but only names a slice.
    over: ast.expr | None = None  # It does so only if this is a sequence, and not an empty one.
    given: tuple[ast.expr, ...] = ()  # It does so only if these conditions hold.
    beside: ast.expr | None = None  # It does so only if this has no operators of its own.


@functools.cache
def uses_in(statement: ast.stmt) -> list[Use]:
    uses = []
    if isinstance(statement, ast.Assign):
        stores = [target for target in statement.targets if isinstance(target, ast.Subscript)]
        uses += [Use(target, writes=True, into=target.value) for target in stores]
        uses += [Use(statement.value, into=target.value) for target in stores]
    elif isinstance(statement, ast.AugAssign):
        uses += [Use(statement.target, writes=True), Use(statement.value, beside=statement.target)]
    elif isinstance(statement, ast.If | ast.While):
        uses.append(Use(statement.test))
    elif isinstance(statement, ast.For):
        uses.append(_first_item_of(statement.iter))
    # An assertion's message is worked out only if it fails.
    parts = [statement.test] if isinstance(statement, ast.Assert) else own_parts(statement)
    for part in parts:
        uses += _uses_within(part)
    nodes = [node for part in parts for node in ast.walk(part)]
    # The wait may come while a statement is paused, unless the pause is the last thing it does.
    inner = nodes[1:] if isinstance(statement, ast.Expr) else nodes
    if any(isinstance(node, ast.Await | ast.Yield | ast.YieldFrom) for node in inner):
        return []
    # After a `:=`, a name no longer stands for what it did when the statement began.
    rebound = {node.target.id for node in nodes if isinstance(node, ast.NamedExpr)}
    return [use for use in uses if rebound.isdisjoint(_names_in(use.operand, use.over, *use.given))]


def _names_in(*nodes: ast.expr | None) -> set[str]:
    parts = [part for node in nodes if node for part in ast.walk(node)]
    return {part.id for part in parts if isinstance(part, ast.Name)}


def _first_item_of(looped_over: ast.expr) -> Use:
    """A loop may be left early, so only its first item is sure to be read."""
    first = ast.Subscript(looped_over, ast.Constant(0), ast.Load())
    return Use(first, into=looped_over, if_one_item=True)


@dataclass
class _Replacer(ast.NodeTransformer):
    name: str
    value: ast.expr

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.value if node.id == self.name else node


def _uses_at_both_ends(node: ast.expr, loops: list[ast.comprehension]) -> Iterator[Use]:
    """Yield the uses in a comprehension's first and last turns, which is where a halo lies."""
    (loop, *inner), parts = loops, list(ast.iter_child_nodes(node))[: -len(loops)]
    if inner or not isinstance(loop.target, ast.Name):
        return
    steps = [*loop.ifs, *parts]
    called = {name_called(n) for step in steps for n in ast.walk(step) if isinstance(n, ast.Call)}
    ends: tuple[int, ...] = (0, 1, -2, -1) if loop.ifs else (0, -1)
    # A call may change what the filter says in a later turn, or shorten what is looped over.
    if (called and loop.ifs) or called & {"clear", "pop", "remove"}:
        ends = (0,)
    for end in ends:
        item = ast.Subscript(loop.iter, ast.Constant(end), ast.Load())
        turn = [_Replacer(loop.target.id, item).visit(copy.deepcopy(step)) for step in steps]
        for position, step in enumerate(steps):
            if not any(isinstance(each, ast.comprehension) for each in ast.walk(step)):
                given = tuple(turn[: min(position, len(loop.ifs))])
                for use in _uses_within(turn[position]):
                    yield replace(use, over=loop.iter, given=given)


def _uses_within(node: ast.expr) -> Iterator[Use]:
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
        case ast.Call(ast.Name("all" | "any"), [looped_over]):
            yield _first_item_of(looped_over)
        case ast.Compare(_, [ast.In() | ast.NotIn(), *_]):  # It stops at the first that is equal.
            parts = parts[:2]
            yield _first_item_of(parts[1])
        case ast.Compare(_, signs) if not isinstance(signs[0], ast.Is | ast.IsNot):
            parts = parts[:2]
            yield from map(Use, parts)
        case ast.BinOp(left, _, right):
            yield from (Use(left, beside=right), Use(right, beside=left))
        case ast.UnaryOp() | ast.FormattedValue():
            yield from map(Use, parts)
        case ast.Subscript(container, index, ast.Load()) if "..." not in ast.unparse(index):
            yield Use(node, into=container, if_one_item=True)
        case ast.Call(function, arguments, keywords):
            parts += [keyword.value for keyword in keywords]
            yield from _uses_by_call(node, function, arguments)
    for part in parts:
        yield from _uses_within(part)


def _uses_by_call(call: ast.Call, function: ast.expr, arguments: list[ast.expr]) -> Iterator[Use]:
    name, keywords = name_called(call), {each.arg: each.value for each in call.keywords}
    may_only_name = "copy" in keywords or getattr(keywords.get("dtype"), "id", "") == "object"
    picks = "where" in keywords or "key" in keywords or (name == "item" and arguments)
    if picks or (name in ("array", "astype") and may_only_name):
        return
    if isinstance(function, ast.Attribute) and (_READERS.fullmatch(name) or name in _CHANGERS):
        yield Use(function.value, writes=name in _CHANGERS)
    if "out" in keywords:
        yield Use(keywords["out"], writes=True, through=call)
    for position, argument in enumerate(arguments):
        for each in argument.elts if isinstance(argument, ast.List | ast.Tuple) else [argument]:
            if each is argument or name not in ("list", "tuple"):
                yield Use(each, writes=name == "copyto" and position == 0, through=call)


def _reads_its_arguments(call: ast.Call, frame: FrameType) -> bool:
    function = value_of(call.func, frame)
    if type(function).__name__ == "ufunc":
        return True
    package = str(getattr(function, "__module__", "")).partition(".")[0]
    return package in ("numpy", "builtins") and bool(
        _READERS.fullmatch(getattr(function, "__name__", ""))
    )


def operand_of(use: Use, frame: FrameType) -> Any:
    if use.over and not _has_items(value_of(use.over, frame)):
        return None
    if not all(holds(condition, frame) for condition in use.given):
        return None
    if use.through and not _reads_its_arguments(use.through, frame):
        return None
    if use.into and not _holds_numbers(value_of(use.into, frame)):
        return None
    if use.beside and _has_own_operators(use.beside, frame):
        return None
    value = value_of(use.operand, frame)
    is_listed = use.through and name_called(use.through) in ("list", "tuple")
    if is_listed and is_array(value) and value.ndim > 1:  # Its rows are only named.
        return None
    return None if use.if_one_item and not _is_one_number(value) else value


def _is_one_number(value: Any) -> bool:
    """NumPy copies a number out of an array, but a record of a structured array is a view."""
    return is_array(value) and value.ndim == 0 and value.dtype.names is None


def _has_own_operators(node: ast.expr, frame: FrameType) -> bool:
    """In `stencil @ u`, the object is only passed the array, and may leave the halo alone."""
    try:
        package = type(value_of(node, frame)).__module__.partition(".")[0]
    except Unknown:
        return False
    return package not in ("numpy", "builtins")


def _has_items(value: Any) -> bool:
    return is_sequence(value) and bool(value.size if is_array(value) else value)


def _holds_numbers(value: Any) -> bool:
    if is_array(value):
        return not value.dtype.hasobject
    return isinstance(value, bytearray | array.array)
