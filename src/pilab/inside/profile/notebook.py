"""Runs a notebook's code cells in order, each as if it were a file of its own."""

import ast
import inspect
import json
import linecache
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from pilab.inside.profile.records import CELL_MARK, Job
from pilab.inside.profile.sources import keep_source

Rewrite = Callable[[CodeType, str | None], CodeType]

_TIMING_MAGIC = re.compile(r"\A\s*%%time\b.*")


def code_cells(path: Path) -> dict[str, str]:
    """Return the text of each code cell, by the name of its file."""
    cells = json.loads(path.read_bytes())["cells"]
    texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return {f"{path}{CELL_MARK}{number}": text for number, text in enumerate(texts, 1)}


def needs_ipython(text: str) -> bool:
    """Say whether a cell has magics or shell commands, or uses a name that IPython provides."""
    try:
        tree = ast.parse(_as_python(text))
    except SyntaxError:
        return True
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    return bool(names & {"display", "get_ipython"})


def _as_python(text: str) -> str:
    """Drop %%time, under which IPython would run the cell's lines out of the profiler's sight."""
    return _TIMING_MAGIC.sub(lambda found: "\n" * found[0].count("\n"), text)


class Notebook:
    """It runs in its own folder, as in Jupyter, and draws its plots on no screen."""

    def __init__(self, job: Job, folder: Path, rewritten: Rewrite) -> None:
        self.job, self.rewritten = job, rewritten
        self.cells = code_cells(job.path)
        self.main = ModuleType("__main__")
        for file, text in self.cells.items():
            keep_source(file, folder, text)
            linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
        os.environ.setdefault("MPLBACKEND", "agg")
        self.shell = _shell(self.main) if any(map(needs_ipython, self.cells.values())) else None

    def run(self) -> None:
        os.chdir(self.job.home)
        sys.modules["__main__"] = self.main
        sys.argv = [self.job.script, *self.job.arguments]
        sys.path.insert(0, str(self.job.home))
        for file, text in self.cells.items():
            source = _as_python(text)
            if self.shell:  # It drops the blank lines at the top.
                blank = source[: len(source) - len(source.lstrip())].count("\n")
                source = "\n" * blank + self.shell.transform_cell(source.lstrip())
            code = compile(source, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
            result = eval(self.rewritten(code, source), vars(self.main))
            if inspect.iscoroutine(result):
                import asyncio

                asyncio.run(result)


def _shell(main: ModuleType) -> Any:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    settings = Config(HistoryManager={"enabled": False})
    shell: Any = InteractiveShell.instance(user_module=main, config=settings)
    shell.enable_gui = lambda gui=None: None  # %matplotlib asks for it.
    return shell
