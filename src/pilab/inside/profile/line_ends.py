"""Lets Python handle the sampler's signal at the end of each of the user's statements.

By itself Python does so only after a call and at the end of a loop's turn. The time of a line such
as `if word in long_list:` would then be charged to some later line.
"""

import ast
import warnings
from pathlib import Path
from types import CodeType

from pilab.inside.private.bytecode import DELETIONS, IS_KNOWN, with_signal_checks

MOST_BYTES = 300_000  # of source, in all. Each 100 kB take about 0.05 s to compile again.
_NAME = "__pilab_line_end__"


class LineEnds:
    """Compiles the user's files again, for as long as that costs little."""

    def __init__(self) -> None:
        # Installed packages have their own allowance, so that a large one leaves the user theirs.
        self._bytes_left = dict.fromkeys((True, False), MOST_BYTES)

    def added_to(self, code: CodeType, text: str | None) -> CodeType:
        """Return code that does the same, from the text or else from the code's own file."""
        file = code.co_filename
        if not IS_KNOWN:
            return code
        installed = "site-packages" in file
        try:
            source = Path(file).read_bytes() if text is None else text.encode()
            # Numba reads the bytecode.
            if len(source) > self._bytes_left[installed] or b"numba" in source:
                return code
            self._bytes_left[installed] -= len(source)
            with warnings.catch_warnings():  # They were shown when it was first compiled.
                warnings.simplefilter("ignore")
                tree = ast.parse(source, file)
                tree.body = _with_ends(tree.body)
                return with_signal_checks(compile(tree, file, "exec", dont_inherit=True), _NAME)
        except (OSError, SyntaxError, ValueError, RecursionError):  # It runs as it is.
            return code


def _with_ends(statements: list[ast.stmt]) -> list[ast.stmt]:
    return [each for statement in statements for each in _ended(statement)]


def _ended(statement: ast.stmt) -> list[ast.stmt]:
    """Return the statement, with a check after each part of it that may take long."""
    parts = [statement, *getattr(statement, "handlers", []), *getattr(statement, "cases", [])]
    for part in parts:
        for block in ("body", "orelse", "finalbody"):
            if inner := getattr(part, block, None):
                setattr(part, block, _with_ends(inner))
    match statement:
        case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body):
            after_docstring = 0 if ast.get_docstring(statement, clean=False) is None else 1
            body.insert(after_docstring, ast.copy_location(ast.Global([_NAME]), statement))
        case ast.If(test=test) | ast.While(test=test) if not _is_plain(test):
            statement.body.insert(0, _check(test))
            statement.orelse.insert(0, _check(test))
        case ast.For(iter=items, body=body):
            if _is_check(body[-1]):  # The jump back to the top is one.
                body.pop()
            if not ast.unparse(items).startswith("range("):
                body.insert(0, _check(items))
        case ast.Return(value=value) if not _is_plain(value):
            return [ast.copy_location(ast.Try([statement], [], [], [_check(statement)]), statement)]
        case ast.Assign(targets=targets, value=value) if not all(map(_is_plain, [*targets, value])):
            return [statement, _check(statement)]
        case ast.AnnAssign(value=value) | ast.Expr(value=value) if not _is_plain(value):
            return [statement, _check(statement)]
        case ast.AugAssign() | ast.Delete() | ast.Assert():
            return [statement, _check(statement)]
    return [statement]


def _is_plain(node: ast.expr | None) -> bool:
    """Say whether an expression has no operator. Its calls have checks of their own."""
    match node:
        case ast.Attribute(value=value):
            return _is_plain(value)
        case ast.Tuple(elts=items):
            return all(map(_is_plain, items))
        case ast.Call(func=function, args=arguments, keywords=keywords):
            return all(map(_is_plain, [function, *arguments, *(each.value for each in keywords)]))
    return node is None or isinstance(node, ast.Name | ast.Constant)


def _check(at: ast.stmt | ast.expr) -> ast.stmt:
    name = ast.copy_location(ast.Name(_NAME, ast.Del()), at)
    return ast.copy_location(ast.Delete([name] * DELETIONS), at)


def _is_check(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Delete) and getattr(statement.targets[0], "id", "") == _NAME
