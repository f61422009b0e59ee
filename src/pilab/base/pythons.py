"""Chooses the Python that runs a user's program. It needs nothing of pilab's installed."""

import importlib.util
import os
import platform
import shlex
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import Finished, run
from pilab.base.text import last_lines
from pilab.inside.start import arguments_to_run

OLDEST = (3, 10)
_CHOOSE_ANOTHER = "Activate another environment, or name one with --python PATH."
_DESCRIBE = "import sys; print('Python', '%d.%d.%d' % sys.version_info[:3], sys.executable)"
_FIND = "import importlib.util, sys; sys.exit(not importlib.util.find_spec(sys.argv[1]))"


@dataclass(frozen=True)
class Python:
    """An interpreter, with the packages and programs of its environment."""

    path: str
    version: str

    def __str__(self) -> str:
        return f"Python {self.version} ({self.path})"

    def environment(self) -> dict[str, str]:
        """Return this process's variables, with the programs beside this Python first on PATH."""
        path = os.pathsep.join([os.path.dirname(self.path), *os.get_exec_path()])
        return {**os.environ, "PATH": path}

    def command(self, function: Callable[..., object], *arguments: str) -> list[str]:
        """Build the command by which this Python calls a function of `pilab.inside`."""
        return [self.path, *arguments_to_run(function, *arguments)]

    def ask(self, program: str, *arguments: str) -> Finished:
        """Run a few lines of code, away from any file of the user's that could hide a module."""
        command = [self.path, "-c", f"import sys; sys.path[:] = filter(None, sys.path)\n{program}"]
        return run([*command, *arguments], timeout=120, env=self.environment())

    def has(self, package: str) -> bool:
        """Say whether the package is installed, without importing it."""
        if self == OWN_PYTHON:
            return importlib.util.find_spec(package) is not None
        return self.ask(_FIND, package).ok

    def how_to_add(self, package: str) -> str:
        """Return the command that installs the package for this Python."""
        prefix, python = Path(self.path).parent.parent, shlex.quote(self.path)
        if (prefix / "conda-meta").is_dir():
            return f"conda install -p {shlex.quote(str(prefix))} -c conda-forge {package.lower()}"
        if not self.has("pip") and shutil.which("uv"):
            return f"uv pip install --python {python} {package}"
        return f"{python} -m pip install {package}"

    def require(self, package: str, needed_by: str) -> None:
        """Raise unless the package is installed. `needed_by` begins the message: "--memory"."""
        if not self.has(package):
            raise PilabError(
                f"{needed_by} needs {package}, which {self} does not have.",
                f"Add it with: {self.how_to_add(package)}",
            )


OWN_PYTHON = Python(sys.executable, platform.python_version())


def chosen_python(named: str | None = None) -> Python:
    """Return the Python that was named, or that of the active environment, or else pilab's own.

    `named` is an interpreter's path, its name on PATH, or the folder of an environment.
    """
    path = _active() if named is None else _named(named)
    if path is None or (
        Path(path).parent == Path(sys.executable).parent and Path(path).samefile(sys.executable)
    ):
        return OWN_PYTHON
    return _described(path)


def _active() -> str | None:
    """Find what `python` runs in the user's shell, if that is a virtual or a conda environment."""
    if path := shutil.which("python"):
        prefix = Path(path).absolute().parent.parent
        if (prefix / "pyvenv.cfg").is_file() or (prefix / "conda-meta").is_dir():
            return os.path.abspath(path)
    return None


def _named(name: str) -> str:
    name = os.path.expanduser(name)
    path = shutil.which(os.path.join(name, "bin", "python")) or shutil.which(name)
    if path is None:
        raise UsageError(
            f"--python: there is no Python at {name}.",
            "Give the path of the program, such as .venv/bin/python, or of its environment.",
        )
    return os.path.abspath(path)  # To follow its links would lead out of a virtual environment.


def _described(path: str) -> Python:
    answer = run([path, "-I", "-c", _DESCRIBE], timeout=120, env=os.environ)
    words = last_lines(answer.stdout, 1).split(" ", 2)
    if not answer.ok or len(words) != 3 or words[0] != "Python":
        raise UsageError(
            f"{path} does not run as a Python.",
            _CHOOSE_ANOTHER,
            details=last_lines(answer.stderr, 3),
        )
    python = Python(path=words[2], version=words[1])
    if tuple(map(int, python.version.split("."))) < OLDEST:
        raise UsageError(f"{python} is too old: pilab needs 3.10 or later.", _CHOOSE_ANOTHER)
    return python
