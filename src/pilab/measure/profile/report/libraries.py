"""Finds which of a library's functions a line of the user's called, behind any decorators."""

import re
from functools import lru_cache

from pilab.inside.profile.records import CodeLine, Stack


def is_wrapper(line: CodeLine) -> bool:
    """A decorator leaves a nested function, or code that it generated, around the real one."""
    is_generated = line.file.startswith("<") and not line.file.startswith("<frozen")
    return is_generated or "<" in line.function


def called_from(source: str, in_library: Stack) -> CodeLine:
    """Choose among the library's lines that ran under a line with this text.

    It is the outermost function that the text calls by name. An operator or an alias names none,
    and then it is the outermost that is no wrapper.
    """
    inwards, names = in_library[::-1], _called_names(source)
    named = (line for line in inwards if _name_in_a_call(line.function) in names)
    plain = (line for line in inwards if not is_wrapper(line))
    return next(named, None) or next(plain, inwards[0])


@lru_cache(1000)
def _called_names(source: str) -> set[str]:
    return set(re.findall(r"\b(\w+)\(", source))


def _name_in_a_call(function: str) -> str:
    return function.removesuffix(".__init__").removesuffix(".__new__").rpartition(".")[2]
