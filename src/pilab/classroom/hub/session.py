"""What a seat runs at login, as its own user: make the workspace ready, then become Jupyter.

python -m pilab.classroom.hub.session CLASS COURSE
"""

import getpass
import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.classroom.membership import join, membership_of, send_report
from pilab.learn.progress import open_progress
from pilab.learn.workspace import init_workspace
from pilab.publish.lab import lab_environment, lab_options


def prepare(workspace: Path, class_place: str, course: Path) -> None:
    is_new = not workspace.exists()
    try:
        init_workspace(workspace, course if course.exists() else None)
    except (PilabError, OSError) as error:
        if is_new:
            raise
        # The learner must still get in, if only to make room on a full disk.
        print(f"{workspace} was not brought up to date: {error}", file=sys.stderr, flush=True)
    settle_in(workspace, class_place, is_new)


def settle_in(workspace: Path, class_place: str, is_new: bool) -> None:
    """Activate pilab at each login, and take this user's place in the class."""
    _put_pilab_on_the_path()
    with suppress(PilabError, OSError):  # A learner can work without the class.
        earlier = membership_of(workspace)
        if is_new or earlier:  # One who left the class stays out.
            user = getpass.getuser()
            seat = earlier.seat if earlier and earlier.seat else user
            membership = join(workspace, class_place, None if earlier else user, seat)
            with open_progress(workspace) as progress:
                send_report(workspace, membership, progress)


def _put_pilab_on_the_path() -> None:
    """Activate pilab in .bashrc, since a terminal starts from the system's PATH."""
    tools = Path(sys.executable).parent
    line = f"export PATH={shlex.quote(str(tools))}:$PATH"
    if (tools / "activate").exists():
        line = f"VIRTUAL_ENV_DISABLE_PROMPT=1 . {shlex.quote(str(tools / 'activate'))}"
    with open(Path.home() / ".bashrc", "a+", errors="replace") as settings:
        settings.seek(0)
        if line not in settings.read():
            settings.write(f"\n{line}\n")


def main(class_place: str, course: str) -> None:
    workspace = Path.home() / "pilab"
    prepare(workspace, class_place, Path(course))
    os.chdir(workspace)
    jupyter = [sys.executable, "-Pm", "jupyterhub.singleuser", *lab_options(workspace)]
    os.execve(jupyter[0], jupyter, lab_environment())


if __name__ == "__main__":
    main(*sys.argv[1:])
