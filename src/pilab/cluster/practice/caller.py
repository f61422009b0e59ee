"""Who asked for the practice cluster, and the environment that they had before sudo."""

import os
import pwd
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from pilab.base.errors import PilabError
from pilab.mpi.launch import UNPINNED

# Each host has its own. Open MPI names its files by host and process id, which two
# clusters would share.
HOST_TMPDIR = "/run/tmp"

# These would tie commands to the machine's own Slurm, or to a job that it is running.
FOREIGN_PREFIXES = ("SLURM_", "SBATCH_", "SALLOC_", "SUDO_")


@dataclass(frozen=True)
class Caller:
    """The user who is to work on the cluster. `sudo` is pilab's parent, if sudo started it."""

    name: str
    uid: int
    gid: int
    shell: str
    environment: dict[str, str]
    sudo: psutil.Process | None


def find_caller(defaults: Mapping[str, str] | None = None) -> Caller:
    """Find the user who ran sudo, or else root. No option names another: that could be root.

    `defaults` are settings that the cluster adds to their environment, unless they have their own.
    """
    uid = os.environ.get("SUDO_UID", "0")
    try:
        account = pwd.getpwuid(int(uid))
    except (KeyError, ValueError) as error:
        raise PilabError(
            f"sudo says that you are user {uid}, who has no account on this machine.",
            "Slurm and ssh need one: run this from an ordinary login.",
        ) from error
    sudo, environment = None, dict(os.environ)
    with suppress(psutil.Error):
        # sudo empties the environment of its command, but Linux remembers the one it was given.
        if (parent := psutil.Process().parent()) and parent.name() == "sudo":
            sudo, environment = parent, parent.environ()
    if sudo is None and account.pw_uid != 0:
        environment["HOME"] = account.pw_dir
    tools = str(Path(sys.executable).parent)
    path = os.get_exec_path(environment)
    environment = {
        **UNPINNED,  # or Open MPI would pin every node's first rank to the same core
        **(defaults or {}),
        **{key: text for key, text in environment.items() if not key.startswith(FOREIGN_PREFIXES)},
        "PATH": os.pathsep.join(path if tools in path else [tools, *path]),
        "USER": account.pw_name,
        "LOGNAME": account.pw_name,
        "TMPDIR": HOST_TMPDIR,
    }
    shell = environment.get("SHELL") or account.pw_shell or "/bin/sh"
    return Caller(account.pw_name, account.pw_uid, account.pw_gid, shell, environment, sudo)
