"""Reads a TOML file that a user typed, and names the key of each wrong value."""

import dataclasses
import datetime
import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from pilab.base.errors import DamagedRecord, UsageError
from pilab.base.reading import read_text, refuse_odd_spaces
from pilab.base.records import typed
from pilab.base.text import printable

MAX_BYTES = 100_000

_TITLE_OR_COMMENT = re.compile(r"""(?i:^ *title *= *)(?:".*"|'.*')|#.*""")

Settings = TypeVar("Settings")


def setting(default: object, example: str) -> Any:
    """A field that is a key of the file, with an example to show when its value is wrong."""
    return dataclasses.field(default=default, metadata={"example": example})


def examples(shape: type[Any]) -> dict[str, str]:
    return {each.name: each.metadata["example"] for each in dataclasses.fields(shape)}


def read_settings_file(
    path: Path, version: int, understand: Callable[[dict[str, Any]], Settings]
) -> Settings:
    """`understand` gets the file's values, and what it refuses is said with the file's name."""
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is over 100 kB, too large to hold settings.")
    values = _parse(path)
    # A newer file may have new keys, so its version is looked at before them.
    written = next((value for key, value in values.items() if key.lower() == "version"), None)
    if isinstance(written, int) and written > version:
        raise UsageError(f"{path} was made for a newer pilab.", "Upgrade pilab.")
    try:
        return understand(values)
    except UsageError as error:
        raise UsageError(f"{path}: {printable(error.cause)}", error.fix) from error


def table_of(
    values: Mapping[str, Any], shape: type[Settings], misplaced: Mapping[str, str] | None = None
) -> Settings:
    """Decode a table of `setting`s. `misplaced` has the fix for each key of another table."""
    known, fields = examples(shape), {}
    for written, value in values.items():
        key = written.lower().replace("-", "_")
        if key not in known:
            fix = (misplaced or {}).get(key) or _nearest(key, [*known])
            raise UsageError(f"There is no key `{written}` here.", fix)
        if key in fields:
            raise UsageError(f"`{key}` is given twice.", "Remove one.")
        fields[key] = str(value) if isinstance(value, datetime.time) else value
        try:
            typed({key: fields[key]}, shape, key)
        except DamagedRecord as error:
            fix = f"Write it like this: {known[key]}"
            raise UsageError(f"`{key}` cannot be {value!r:.80}.", fix) from error
    return typed(fields, shape, "The table")


def _nearest(key: str, known: list[str]) -> str:
    close = difflib.get_close_matches(key, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(known)}."


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    lines = text.rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        refuse_odd_spaces(_TITLE_OR_COMMENT.sub("", line), path, number)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at_line = re.search(r"at line (\d+)", str(error))
        raise UsageError(
            f"{path} is not TOML. {error}.",
            'Put text and addresses in straight "quotes", put commas in lists, write numbers with '
            "no 0 in front, and give each key once.",
            details=f"    {lines[min(int(at_line[1]), len(lines)) - 1][:200]}" if at_line else "",
        ) from error
