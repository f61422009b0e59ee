"""Runs an answer that is a package."""

import importlib
import shutil
import sys
from pathlib import Path
from types import ModuleType

from pilab.inside.program import Program, failure_in


def run_package(module: ModuleType, *arguments: str) -> None:
    """Do what `python -m PACKAGE ARGUMENTS` does, with no memory of an earlier run."""
    folder = Path(str(module.__file__))
    for name in [name for name in sys.modules if name.partition(".")[0] == folder.name]:
        del sys.modules[name]
    shutil.rmtree(folder / "__pycache__", ignore_errors=True)  # A .pyc can miss a quick edit.
    importlib.invalidate_caches()
    program = Program(["-m", folder.name, *arguments])
    program.first_on_path = [str(folder.parent)]
    before = sys.modules["__main__"], sys.path[:], sys.argv, sys.dont_write_bytecode
    sys.dont_write_bytecode = True
    failure = failure_in(program.run)
    sys.modules["__main__"], sys.path[:], sys.argv, sys.dont_write_bytecode = before
    if failure is not None:
        raise failure
