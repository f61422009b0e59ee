"""Reads a Python script before it is measured, and says why if Python could not."""

import ast
import warnings
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.reading import read_source, refuse_odd_spaces
from pilab.base.units import MEGABYTE

MAX_SCRIPT_BYTES = 5 * MEGABYTE


def parsed_script(path: Path) -> ast.Module:
    if path.stat().st_size > MAX_SCRIPT_BYTES:
        raise UsageError(f"{path} is over 5 MB, too large to be a Python script.")
    source = read_source(path)
    try:
        with warnings.catch_warnings(action="ignore"):  # The run itself will show them.
            compile(path.read_bytes(), path, "exec", dont_inherit=True)
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        if isinstance(error, SyntaxError) and error.lineno:
            lines = source.split("\n")[error.lineno - 1 : error.lineno]
            refuse_odd_spaces("".join(lines), path, error.lineno)
        raise UsageError(f"Python cannot read {path}: {error}.") from error
