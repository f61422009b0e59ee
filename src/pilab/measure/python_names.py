"""Makes `python` and `python3`, as typed in a user's command, mean the chosen Python."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path

from pilab.base.pythons import Python

PYTHON_NAMES = ("python", "python3")


def with_python_names(env: Mapping[str, str], python: Python, scratch: Path) -> dict[str, str]:
    """Supply each name that is missing or is another Python, as beside /usr/bin/python3.12."""
    folder = scratch / "bin"
    for name in PYTHON_NAMES:
        beside = Path(python.path).with_name(name)
        if not (beside.exists() and beside.samefile(python.path)):
            folder.mkdir(exist_ok=True)
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(python.path)} "$@"\n')
            (folder / name).chmod(0o755)
    return {**env, "PATH": f"{folder}{os.pathsep}{env['PATH']}"} if folder.exists() else dict(env)
