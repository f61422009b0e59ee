"""pilab lab"""

import os

import typer

from pilab.cli.changes import show_update
from pilab.cli.course_option import Course
from pilab.cli.updates import current_workspace
from pilab.learn.workspace import init_workspace
from pilab.publish.lab import lab_command, lab_environment

CONTEXT_SETTINGS = {"allow_extra_args": True, "ignore_unknown_options": True}


def command(context: typer.Context, course: Course = None) -> None:
    """Open the lessons as notebooks in JupyterLab.

    Any other option, such as `--no-browser` or `--port 8890`, goes to JupyterLab.
    """
    workspace = current_workspace()
    arguments = [*lab_command(workspace), *context.args]
    show_update(init_workspace(workspace, course))
    os.execve(arguments[0], arguments, lab_environment())
