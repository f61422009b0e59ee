"""Puts pilab's runner between Python's flags and the program, wherever a command starts Python."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pilab.inside.program import run_guarded
from pilab.inside.start import arguments_to_run

LAUNCHERS = {"mpirun", "mpiexec", "srun", "orterun", "prterun"}
WRAPPERS = {"env", "nice", "numactl", "stdbuf", "taskset", "time", "timeout", *LAUNCHERS}

_PYTHON = re.compile(r"(python|pypy)[\d.]*t?")
# As in -O, -OO, -X dev, -Wignore, -um package and -cCODE: the last letter may take a value.
_FLAGS = re.compile(r"-([abd-ln-zA-VYZ]*)(?:([cmWX])(.*))?", re.DOTALL)


def guarded(words: list[str], runner: Callable[..., None] = run_guarded) -> list[str]:
    """Make a command that starts Python end all its ranks if one fails. Others are unchanged."""
    words = [*_interpreter(words[0]), *words]
    last = len(words) if Path(words[0]).stem in WRAPPERS else 1
    for at, word in enumerate(words[:last], start=1):
        if _is_python(word):
            return [*words[:at], *_with_runner(words[at:], runner)]
    return words


def _is_python(word: str) -> bool:
    return bool(_PYTHON.fullmatch(Path(word).name))


def _interpreter(program: str) -> list[str]:
    """Return the words of a script's #! line, if they start Python."""
    with suppress(OSError), open(program, "rb") as file:
        first = file.readline(256).decode(errors="replace")
        words = [word for word in first[2:].split() if word != "-S" or "env" not in first]
        if first.startswith("#!") and any(map(_is_python, words)):
            return words
    return []


def _with_runner(arguments: list[str], runner: Callable[..., None]) -> list[str]:
    """Insert the runner into Python's arguments, in place of any `-m mpi4py`."""
    flags, rest = [], list(arguments)
    while rest and rest[0].startswith("-"):
        word = rest.pop(0)
        if word == "--":
            break
        if word == "--check-hash-based-pycs" and rest:
            flags += [word, rest.pop(0)]
            continue
        if word == "-" or not (found := _FLAGS.fullmatch(word)):
            return arguments
        letters, kind, value = found.groups()
        if letters:
            flags.append(f"-{letters}")
        if kind and not (value or rest):
            return arguments
        if kind in ("W", "X"):
            flags += [f"-{kind}", value or rest.pop(0)]
        elif kind:
            program = [f"-{kind}", value or rest.pop(0)]
            if program != ["-m", "mpi4py"] or not rest or rest[0].startswith("-"):
                return [*flags, *arguments_to_run(runner, *program, *rest)]
    return [*flags, *arguments_to_run(runner, *rest)] if rest else arguments
