"""What the practice cluster needs of this machine, and how to get what is missing."""

import os
import shutil
import sys

from pilab.base.errors import PilabError
from pilab.base.machine import sudo_line

# Root runs programs from these folders alone, and sees nothing of the caller's environment.
SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin:/usr/local/sbin:/usr/local/bin"
ROOT_ENVIRONMENT = {"PATH": SYSTEM_PATH, "LC_ALL": "C"}

DEBIAN_PACKAGES = {
    "slurmctld": ["slurmctld"],
    "slurmd": ["slurmd"],
    "slurm-client": ["sinfo", "sbatch", "srun"],
    "munge": ["munged"],
    "openssh-server": ["sshd"],
    "openssh-client": ["ssh", "ssh-keygen"],
    "iproute2": ["ip", "tc"],
    "util-linux": ["unshare", "nsenter", "setpriv"],
    "mount": ["mount"],
}
NOT_NEEDED_YET = "Lessons 00 to 06 need none of this."


def check_machine(arguments: list[str]) -> None:
    """Name everything that is missing, at once. `arguments` are those given to pilab."""
    if sys.platform != "linux":
        raise PilabError(
            f"The practice cluster needs Linux, and this is {sys.platform}.",
            f"Run it in a Linux virtual machine, or use a real cluster. {NOT_NEEDED_YET}",
        )
    needs, steps = [], []
    missing = {
        program: package
        for package, programs in DEBIAN_PACKAGES.items()
        for program in programs
        if not shutil.which(program, path=SYSTEM_PATH)
    }
    if missing:
        needs.append(f"programs that are not installed ({', '.join(missing)})")
        steps.append(
            "On Debian, Ubuntu or Raspberry Pi OS:\n"
            f"  sudo apt install {' '.join(dict.fromkeys(missing.values()))}\n"
            "apt also starts their services. docs/practice-cluster.md shows how to turn those off."
        )
    if os.geteuid() != 0:
        needs.append("root to make its hosts")
        steps.append(f"You stay yourself inside it. Run:\n  {sudo_line(arguments)}")
    if needs:
        cause = f"The practice cluster needs {', and '.join(needs)}."
        raise PilabError(cause, "\n".join([*steps, NOT_NEEDED_YET]))
