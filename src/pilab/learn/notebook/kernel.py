"""Sets a kernel up for the lessons. Under `pilab lab` and in a seat, every kernel loads this."""

import os
import re
from pathlib import Path
from typing import Any

from IPython.core import page

from pilab.base.processes import tool_environment
from pilab.course.notebooks import FOLDER
from pilab.learn.finding import find_workspace
from pilab.learn.notebook.cells import Cells, run_in_bash
from pilab.learn.notebook.output_limit import limit_output

# One of the lessons' tools and then an argument, which Python could only call a SyntaxError.
_COMMAND = re.compile(
    r"(pilab|python3?|mpirun|mpiexec|kernprof|py-spy|memray|s(batch|run|queue|info|cancel))"
    r" +-{0,2}\w"
)


def load_ipython_extension(ipython: Any) -> None:
    workspace = find_workspace()
    if Path.cwd().is_relative_to(workspace / FOLDER):
        os.chdir(workspace)
    os.environ["PATH"] = tool_environment()["PATH"]
    cells = Cells(workspace)
    ipython.register_magic_function(cells.shell, "cell", "shell")
    ipython.register_magic_function(cells.save, "cell", "save")
    ipython.magics_manager.register_lazy("lprun", "line_profiler")
    ipython.input_transformers_cleanup.append(_as_shell_cell)

    # IPython's own ! can leave ranks behind when it is stopped.
    def system(command: str) -> None:
        expanded = ipython.var_expand(command, depth=1)
        ipython.user_ns["_exit_code"] = run_in_bash(["-c", expanded], Path.cwd())

    ipython.system = system
    # %lprun reports to a pager, which a saved notebook would not keep.
    ipython.set_hook("show_in_pager", page.as_hook(page.display_page))
    limit_output(ipython)


def _as_shell_cell(lines: list[str]) -> list[str]:
    """Let a command such as `pilab hint 1` be typed into a cell as it is into a terminal."""
    return ["%%shell --may-fail\n", *lines] if lines and _COMMAND.match(lines[0]) else lines
