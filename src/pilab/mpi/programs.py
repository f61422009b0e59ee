"""Checks the program that a command is to run on ranks, before any rank starts."""

import ast
import json
from collections.abc import Sequence
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.base.scripts import parsed_script
from pilab.base.text import last_lines
from pilab.inside.modules import FoundModule, print_module
from pilab.mpi.hosts import MAX_RANKS, Host, allocated_hosts


def rank_count(ranks: int | None, hosts: Sequence[Host]) -> int:
    """Check the value of -n. By default each slot of the hosts gets a rank."""
    if ranks is None:
        ranks = sum(host.slots or 1 for host in hosts or allocated_hosts()) or 1
    if not 1 <= ranks <= MAX_RANKS:
        raise UsageError(f"-n must be from 1 to {MAX_RANKS}, not {ranks}.")
    return ranks


def check_script(script: str, command: str, python: Python = OWN_PYTHON) -> None:
    """Raise unless Python could run the script. `command` is pilab's, such as "profile"."""
    path = Path(script)
    if path.name.startswith(("python", "mpirun", "mpiexec", "srun")) and path.suffix != ".py":
        raise UsageError(
            f"Leave out `{script}`: pilab starts the ranks and Python itself.",
            f"For example: pilab {command} -n 2 code/mpi_numpi.py 1e8. --python names a Python.",
        )
    if (path / "__main__.py").is_file():
        raise UsageError(f"{script} is a package.", _as_module(path, command))
    if not path.is_file():
        raise UsageError(
            f"There is no file {script}.", "Give the path of a Python script, or -m and a module."
        )
    if path.suffix == ".ipynb":
        raise UsageError(
            f"{script} is a notebook.", f"Save its code as a .py file, and {command} that."
        )
    if any(isinstance(node, ast.ImportFrom) and node.level for node in _statements(path, python)):
        inside = path.parent if path.stem == "__main__" else path.with_suffix("")
        raise UsageError(f"{script} imports from its own package.", _as_module(inside, command))


def _statements(path: Path, python: Python) -> list[ast.stmt]:
    """Parse a script. Its own Python may know syntax that this one does not."""
    try:
        return parsed_script(path).body
    except UsageError:
        compiles = "compile(open(sys.argv[1], 'rb').read(), 'script', 'exec')"
        if python != OWN_PYTHON and python.ask(compiles, str(path)).ok:
            return []
        raise


def _as_module(path: Path, command: str) -> str:
    path, here = path.resolve(), Path.cwd()
    if path != here and path.is_relative_to(here):
        return f"Run it as a module: pilab {command} -m {'.'.join(path.relative_to(here).parts)}"
    return f"Go to the folder that holds the package, and run it with -m: -m {path.name}"


def _found(name: str, python: Python) -> FoundModule | None:
    answer = run(python.command(print_module, name), timeout=120, env=python.environment())
    if not answer.ok:
        raise PilabError(f"{python} cannot look for {name}.", details=last_lines(answer.stderr, 3))
    fields = json.loads(answer.stdout.splitlines()[-1])
    return FoundModule(*fields) if fields else None


def file_of_module(name: str, python: Python = OWN_PYTHON) -> str:
    """Return the source file that `python -m NAME` would run from here, or raise."""
    found = _found(name, python)
    if found is None:
        raise UsageError(
            f"There is no module {name}, here or installed.",
            "Give its name as you would to `python -m`: with dots, and without .py.",
        )
    if found.is_package and not (found := _found(f"{name}.__main__", python)):
        raise UsageError(
            f"The package {name} has no __main__.py.", f"Name one of its modules: -m {name}.MODULE"
        )
    if not found.file.endswith(".py"):
        raise UsageError(f"The module {name} has no Python source.")
    _statements(Path(found.file), python)
    return found.file


def locations_of(name: str, python: Python = OWN_PYTHON) -> list[str]:
    """List the folders of a package, or the file of a module. There are none if it is missing."""
    found = _found(name, python)
    return (found.folders or list(filter(None, [found.file]))) if found else []
