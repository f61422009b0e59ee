"""Checks all that can be checked before any rank starts."""

import ast
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.pythons import Python, chosen_python
from pilab.inside.profile.notebook import code_cells, needs_ipython
from pilab.inside.profile.records import LOCAL_RANK_VARIABLES, Job, Kind
from pilab.inside.profile.tracer import is_decorated
from pilab.mpi.hosts import Host
from pilab.mpi.programs import check_script, file_of_module, locations_of, rank_count
from pilab.mpi.remote import require_reachable

MPI_RUNNERS = ("mpi4py", "mpi4py.run", "mpi4py.futures")  # each only starts the script that follows
TEST_RUNNERS = ("pytest", "_pytest", "unittest")  # The tests are of interest, and not these.


def plan(
    script: str,
    arguments: list[str],
    ranks: int | None = None,
    hosts: Sequence[Host] = (),
    sample: bool = False,
    *,
    trace: bool = False,
    module: bool = False,
    include: Sequence[str] = (),
    memory: bool = False,
    python: str | None = None,
) -> Job:
    """Say what to run. The arguments are those of `pilab profile`, where `module` is -m."""
    if sample and trace:
        raise UsageError("--sample and --trace are two ways to measure.", "Choose one of them.")
    if any(name in os.environ for name in LOCAL_RANK_VARIABLES):
        raise UsageError(
            "Leave out `mpirun` or `mpiexec`: pilab starts the ranks itself.",
            "For example: pilab profile -n 2 code/mpi_numpi.py 1e8",
        )
    chosen = chosen_python(python)
    kind: Kind = "script"
    file, packages = "", []
    if module:
        kind, file = "module", file_of_module(script, chosen)
        packages = [] if script in MPI_RUNNERS else [script.partition(".")[0]]
    elif script.endswith(".ipynb") and Path(script).is_file():
        kind = "notebook"
        _check_notebook(Path(script), chosen)
    elif command := _console_script(script, chosen):
        kind, file, packages = "command", str(command), _imported_by(command)
        # A tool may have an environment of its own, as pipx gives it.
        chosen = chosen if python else chosen_python(str(command.with_name("python")))
    else:
        check_script(script, "profile", chosen)
    ranks = rank_count(ranks, hosts)
    if trace:
        chosen.require("line_profiler", "--trace")
    elif not sample and kind != "notebook" and _has_marks(Path(file or script)):
        trace = True
        chosen.require("line_profiler", "Without --sample, a script with @profile")
    if memory:
        chosen.require("memray", "--memory")
    included = [path for name in include for path in _code_of(name, chosen)]
    for package in set(packages) - set(TEST_RUNNERS):
        included += locations_of(package, chosen)
    if module and script in MPI_RUNNERS and arguments and Path(arguments[0]).is_file():
        included.append(str(Path(arguments[0]).resolve().parent))
    require_reachable(hosts)
    return Job(
        *(script, arguments, str(Path.cwd()), ranks, trace, kind, file),
        *(chosen.path, chosen.version, included, memory),
    )


def _has_marks(script: Path) -> bool:
    with suppress(SyntaxError):  # The user's Python may be newer than this one.
        return is_decorated(script.read_bytes())
    return False


def _check_notebook(path: Path, python: Python) -> None:
    try:
        cells = code_cells(path)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise UsageError(
            f"{path} is not a whole notebook.", "Open it in Jupyter, and save it again."
        ) from error
    if any(map(needs_ipython, cells.values())):
        python.require("IPython", "A notebook that is not plain Python")


def _console_script(name: str, python: Python) -> Path | None:
    """Find a command that a package installed beside a Python, such as `pytest`."""
    found = name if Path(name).is_file() else shutil.which(name, path=python.environment()["PATH"])
    if found is None or not (path := Path(found).resolve()).with_name("python").exists():
        return None
    with path.open("rb") as file:
        start = file.read(1000)
    return path if start.startswith(b"#!") and b"python" in start else None


def _imported_by(command: Path) -> list[str]:
    """Name the packages from which a console script takes its entry point."""
    try:
        nodes = list(ast.walk(ast.parse(command.read_bytes())))
    except SyntaxError as error:
        raise UsageError(f"{command} is not a Python program.", "Name one, or use -m.") from error
    modules = (node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module)
    return list({each.partition(".")[0] for each in modules} - sys.stdlib_module_names)


def _code_of(name: str, python: Python) -> list[str]:
    found = locations_of(name, python)
    if Path(name).exists():
        found += {str(Path(name).absolute()), str(Path(name).resolve())}
    if not found:
        raise UsageError(
            f"--include: there is no package, file or folder {name}.",
            "Give the name that you import it by.",
        )
    return found
