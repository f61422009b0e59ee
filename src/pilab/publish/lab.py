"""Starts JupyterLab on a workspace, set up for a room with no internet."""

import importlib.util
import os
import shlex
import sys
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import tool_environment
from pilab.course.notebooks import FOLDER

FIRST_PAGE = f"/lab/tree/{FOLDER}/index.ipynb"
# overrides.json opens Markdown and a profile as pages, frees a kernel's memory when its notebook
# is closed, and asks no server for news. kernels/ gives every new kernel the lessons' magics,
# and labextensions/ keeps open documents and their files in step.
SETTINGS = Path(__file__).with_name("lab_settings")


def lab_command(workspace: Path) -> list[str]:
    if importlib.util.find_spec("jupyterlab") is None:
        raise PilabError(
            "JupyterLab is not installed.",
            f"Install it with: {shlex.quote(sys.executable)} -m pip install jupyterlab",
        )
    return [sys.executable, "-Pm", "jupyterlab", *lab_options(workspace)]


def lab_environment() -> dict[str, str]:
    """This environment, in which Jupyter finds pilab's kernel and extension before any other."""
    folders = filter(None, [str(SETTINGS), os.environ.get("JUPYTER_PATH")])
    return tool_environment() | {"JUPYTER_PATH": os.pathsep.join(folders)}


def lab_options(workspace: Path) -> list[str]:
    return [
        f"--ServerApp.root_dir={workspace}",
        f"--LabApp.default_url={FIRST_PAGE}",
        f"--LabApp.app_settings_dir={SETTINGS}",
        "--LabApp.extension_manager=readonly",
        f"--ServerApp.terminado_settings={ {'shell_command': _shell_in(workspace)} }",
    ]


def _shell_in(workspace: Path) -> list[str]:
    """A terminal's shell, which starts at the top of the workspace and not in notebooks/."""
    login = "" if sys.stdout.isatty() else " -l"  # as Jupyter decides
    return ["/bin/sh", "-c", f'cd "$0" && exec "${{SHELL:-sh}}"{login}', str(workspace.absolute())]
