"""Brings the workspace up to date before a learner's command.

Most commands find nothing to do, so the code that does the work is loaded only when it is needed.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from pilab.base.errors import NewerRecord, PilabError
from pilab.cli.terminal import complain
from pilab.learn.course_origin import course_has_changed
from pilab.learn.finding import find_workspace
from pilab.learn.manifest import MEMBERSHIP_FILE, is_out_of_step

if TYPE_CHECKING:
    from pilab.learn.own_course import Download


def current_workspace() -> Path:
    """The workspace that we are in, brought up to date with pilab and with its course.

    The command goes on even if that cannot be done.
    """
    workspace = find_workspace()
    if os.geteuid() == 0 and workspace.stat().st_uid != 0:
        return workspace  # Its owner could not edit the files that root wrote.
    try:
        if is_out_of_step(workspace) or course_has_changed(workspace):
            _update(workspace)
        if (workspace / MEMBERSHIP_FILE).exists():
            _follow_server(workspace)
    except NewerRecord as error:
        complain(f"Note: {error}")
    except PilabError as error:
        complain(f"Note: the workspace was not brought up to date. {error}")
    except OSError as error:
        where = f": {error.filename}" if error.filename else ""
        complain(f"Note: the workspace was not brought up to date ({error.strerror}{where}).")
    return workspace


def _follow_server(workspace: Path) -> None:
    from pilab.classroom import handout
    from pilab.classroom.client import Unreachable

    if handout.is_fetching_paused(workspace) or not (address := handout.server_followed(workspace)):
        return
    try:
        with handout.fetched_course(address, workspace, handout.GLANCE_SECONDS) as course:
            if course:
                _update(workspace, course)
    except Unreachable as error:
        if isinstance(error.__cause__, TimeoutError):
            handout.pause_fetching(workspace)
    except (PilabError, OSError):
        handout.pause_fetching(workspace)
        raise


def _update(workspace: Path, course: "Download | None" = None) -> None:
    from pilab.cli.changes import show_update
    from pilab.learn.workspace import init_workspace

    show_update(init_workspace(workspace, course))
