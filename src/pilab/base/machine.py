"""How much memory this machine allows a process, and how to run pilab on it as root.

Only the standard library is used, so that this runs on a node whose packages are broken.
"""

import os
import re
import resource
import shlex
import sys
from pathlib import Path

from pilab.inside.machine import control_groups, read_setting


def memory_limit() -> int:
    """Find the machine's memory in bytes, or a lower cap from `ulimit` or a control group."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    for folder in control_groups():
        caps = (read_setting(folder / name) for name in ("memory.max", "memory.limit_in_bytes"))
        limits += [int(cap) for cap in caps if cap.isdigit()]
    return min(limit for limit in limits if limit > 0)


def free_memory() -> int | None:
    """Find how many bytes new programs could use now. Only Linux says."""
    found = re.search(r"MemAvailable: *(\d+) kB", read_setting(Path("/proc/meminfo")))
    return 1024 * int(found[1]) if found else None


def sudo_line(arguments: list[str]) -> str:
    """Build the command that runs pilab as root. sudo's PATH has no venv, so it is a whole path."""
    script = Path(sys.executable).with_name("pilab")
    pilab = [str(script)] if script.exists() else [sys.executable, "-Pm", "pilab"]
    return shlex.join(["sudo", *pilab, *arguments])
