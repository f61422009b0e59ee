"""Reads the program's source, and works out simple expressions without running any of it."""

import ast
import functools
import inspect
import itertools
import linecache
import operator
import sys
import warnings
from collections.abc import Callable, Mapping
from types import FrameType, MemberDescriptorType, ModuleType
from typing import Any

_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_PLAIN_ATTRIBUTES = ("T", "real", "imag", "shape", "size", "rank")  # of arrays and communicators


class Unknown(Exception):
    """The value cannot be had without running the program's own code."""


@functools.cache
def tree_of(file: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Python showed them as it compiled the file.
            return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@functools.cache
def statements_in(file: str) -> Mapping[int, ast.stmt | None]:
    """Find the statement, or the head of the block, on each line. It is None if there are two."""
    found: dict[int, ast.stmt | None] = {}
    for node in ast.walk(tree_of(file)):
        if isinstance(node, ast.stmt):
            ends = [getattr(part, "end_lineno", node.lineno) for part in own_parts(node)]
            for line in range(node.lineno, max([node.lineno, *ends]) + 1):
                found[line] = None if line in found else node
    return found


@functools.cache
def sole_statements_in(file: str) -> Mapping[tuple[str, int], ast.stmt]:
    """Find the body of each one-line `def`, by the function's name and its first line."""
    return {
        (node.name, min([node.lineno, *(each.lineno for each in node.decorator_list)])): node.body[
            0
        ]
        for node in ast.walk(tree_of(file))
        if isinstance(node, ast.FunctionDef) and len(node.body) == 1
        if node.body[0].lineno == node.lineno
    }


@functools.cache
def defines(file: str, function: str) -> bool:
    nodes = ast.walk(tree_of(file))
    return any(isinstance(node, ast.FunctionDef) and node.name == function for node in nodes)


def own_parts(statement: ast.stmt) -> list[ast.expr]:
    """List the expressions of a statement, without those of the block beneath it."""
    return [part for part in ast.iter_child_nodes(statement) if isinstance(part, ast.expr)]


def name_called(call: ast.Call) -> str:
    """Return the last word of what is called: "zeros" for `np.zeros(3)`."""
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def is_array(value: Any) -> bool:
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)


def value_of(node: ast.expr, frame: FrameType) -> Any:
    """Work out names, attributes, indexes and sums. An item of an array is a view of that item."""
    try:
        return _value(node, frame)
    except (LookupError, AttributeError, TypeError, ValueError, ArithmeticError) as error:
        raise Unknown from error


def _value(node: ast.expr | None, frame: FrameType) -> Any:
    match node:
        case None:
            return None
        case ast.Constant(value):
            return value
        case ast.Name(name):
            code = frame.f_code
            if not code.co_flags & inspect.CO_OPTIMIZED and frame.f_locals is not frame.f_globals:
                raise Unknown  # The body of a class has names of its own.
            is_local = name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars)
            scopes = [frame.f_locals] if is_local else [frame.f_globals, frame.f_builtins]
            return next((scope for scope in scopes if name in scope), {})[name]
        case ast.Attribute(owner, name):
            return _attribute(_value(owner, frame), name)
        case ast.Subscript(container, index):
            return _item(_value(container, frame), _value(index, frame))
        case ast.Slice(lower, upper, step):
            return slice(*(_value(part, frame) for part in (lower, upper, step)))
        case ast.Tuple(items):
            return tuple(_value(item, frame) for item in items)
        case ast.UnaryOp(ast.USub(), operand):
            return -_whole(_value(operand, frame))
        case ast.BinOp(left, sign, right):
            return _ARITHMETIC[type(sign)](*(_whole(_value(n, frame)) for n in (left, right)))
        case ast.Compare(left, signs, others):
            pairs = itertools.pairwise(_whole(_value(each, frame)) for each in (left, *others))
            return all(_COMPARISONS[type(s)](*pair) for s, pair in zip(signs, pairs, strict=True))
        case ast.Call(function, arguments, []):
            return _call(_value(function, frame), [_value(each, frame) for each in arguments])
    raise Unknown


def holds(condition: ast.expr, frame: FrameType) -> bool:
    """Say whether a condition on whole numbers is sure to be true."""
    value = value_of(condition, frame)
    return type(value) in (bool, int) and bool(value)


def is_sequence(value: Any) -> bool:
    """Say whether a loop over the value takes the items that indexes give."""
    return type(value) in (list, tuple, range) or is_array(value)


def _call(function: Any, arguments: list[Any]) -> Any:
    if function is range:
        return range(*map(_whole, arguments))
    if function is len and is_sequence(arguments[0]):
        return len(arguments[0])
    raise Unknown


def _whole(value: Any) -> int:
    if type(value) is not int and type(value).__module__ != "numpy":
        raise Unknown
    return operator.index(value)


def _attribute(owner: Any, name: str) -> Any:
    if isinstance(owner, ModuleType):
        return vars(owner)[name]
    if name in _PLAIN_ATTRIBUTES and type(owner).__module__ in ("numpy", "mpi4py.MPI"):
        return getattr(owner, name)
    found = inspect.getattr_static(owner, name)
    if isinstance(found, MemberDescriptorType):
        return found.__get__(owner)
    if hasattr(type(found), "__get__"):
        raise Unknown
    return found


def _item(container: Any, index: Any) -> Any:
    if type(container) in (list, tuple, range, dict) and type(index) in (int, str, slice):
        return container[index]
    if is_array(container) and type(index) is str:  # It is a field of a structured array.
        return container[index]
    parts = index if type(index) is tuple else (index,)
    parts = tuple(p if p is None or p is ... or type(p) is slice else _whole(p) for p in parts)
    if is_array(container):
        return container[parts if ... in parts else (*parts, ...)]
    if type(container).__name__ in ("bytearray", "array"):
        (part,) = parts
        return memoryview(container)[part if type(part) is slice else slice(part, part + 1 or None)]
    raise Unknown
