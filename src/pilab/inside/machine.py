"""What the system says about this process: its machine, its cores and its share of them."""

import json
import os
import socket
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

PACE_FILE = "pilab/pace.json"  # It is below /etc, on every host of a paced practice cluster.


@dataclass(frozen=True)
class Placement:
    """Where one rank runs."""

    machine: str  # the running kernel: hosts that share one share its cores
    host: str
    cores: Sequence[str]  # a name for each physical core that the rank may use
    quota: float | None = None  # the cores' worth of time that its control group allows
    pace: float | None = None  # on a paced practice node, its share of a core


def own_placement(root: Path = Path("/")) -> Placement:
    """Describe where this process runs."""
    host = socket.gethostname()
    if not hasattr(os, "sched_getaffinity"):  # On macOS, a process may use every core.
        count = subprocess.check_output(["/usr/sbin/sysctl", "-n", "hw.physicalcpu"], timeout=60)
        return Placement(host, host, [str(core) for core in range(int(count))])
    cores = physical_cores(os.sched_getaffinity(0), root)
    return Placement(machine_identity(root), host, cores, cpu_quota(root), own_pace(root))


def machine_identity(root: Path = Path("/")) -> str:
    """Name the running kernel, which containers and practice nodes on one machine share."""
    # The machine-id will not do: it is the same on every Pi whose card came from one image.
    return read_setting(root / "proc/sys/kernel/random/boot_id") or socket.gethostname()


def own_pace(root: Path = Path("/")) -> float | None:
    """Return this host's share of a core, if it is a paced practice node."""
    try:
        shares = json.loads(read_setting(root / "etc" / PACE_FILE))["shares"]
        return float(shares[socket.gethostname()])
    except (ValueError, KeyError, TypeError):
        return None


def core_of(cpu: int, root: Path = Path("/")) -> str:
    """Name the core of a hardware thread by the list of its siblings, which they all share."""
    siblings = f"sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list"
    return read_setting(root / siblings) or str(cpu)


def physical_cores(cpus: Iterable[int], root: Path) -> list[str]:
    """Name each core that these hardware threads belong to."""
    return sorted({core_of(cpu, root) for cpu in cpus})


def control_groups(root: Path = Path("/")) -> list[Path]:
    """List the folders of this process's control groups, and of all that lie above them."""
    folders = []
    for line in read_setting(root / "proc/self/cgroup").splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        folders += [root / "sys/fs/cgroup" / controllers / each for each in (group, *group.parents)]
    return folders


def cpu_quota(root: Path) -> float | None:
    """Find the tightest CPU limit on this process, in cores, such as `docker run --cpus` sets."""
    quotas = []
    for folder in control_groups(root):
        limit = read_setting(folder / "cpu.max").split() or [
            read_setting(folder / f"cpu.cfs_{part}_us") for part in ("quota", "period")
        ]
        if limit[0].isdigit():  # No limit is written as "max", or as -1.
            quotas.append(int(limit[0]) / int(limit[1]))
    return min(quotas, default=None)


def core_wait_seconds(thread: int) -> float | None:
    """Return how long a thread has been ready to run but had no core. Only Linux tells that."""
    figures = read_setting(Path(f"/proc/self/task/{thread}/schedstat")).split()
    return int(figures[1]) / 1e9 if figures else None


def processor_seconds_of(thread: int) -> float:
    """Return a live thread's processor time. It is always 0 on macOS, which does not tell."""
    if not hasattr(time, "pthread_getcpuclockid"):
        return 0
    return time.clock_gettime(time.pthread_getcpuclockid(thread))


def read_setting(path: Path) -> str:
    """Read one of the system's small files. Where the system has none, the text is empty."""
    try:
        return path.read_text().strip()
    except OSError:
        return ""
