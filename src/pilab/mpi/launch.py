"""The one place that builds a command to start MPI ranks."""

import functools
import os
import re
import shutil
import socket
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from pilab.base.errors import PilabError
from pilab.base.processes import Command, run
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.mpi.hosts import Host, allocated_hosts, in_allocation, place_ranks
from pilab.mpi.remote import LOOPBACK_NAMES, SSH_OPTIONS, forwarded_environment, is_here

Family = Literal["mpich", "openmpi"]

LESSON_RANKS = 4  # the most that a lesson starts on one machine with a plain `mpirun -n`
AS_ROOT = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
OVERSUBSCRIBE = {
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    # Without "slot", version 5 ignores each host's count and puts every rank on the first.
    "PRTE_MCA_rmaps_default_mapping_policy": "slot:oversubscribe",
}
UNPINNED = {
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}
# Open MPI refuses root and more ranks than cores, and pins ranks to cores that other jobs
# are using. MPICH does none of this, and ignores these settings.
OPEN_MPI_SETTINGS = {**AS_ROOT, **OVERSUBSCRIBE, **UNPINNED, "OMPI_MCA_mpi_yield_when_idle": "1"}
# On some Macs, MPICH's default network makes every program abort in MPI_Finalize.
MACOS_SETTINGS = {"FI_PROVIDER": "tcp"}
LIBRARY_CHOICES = ("MPI4PY_MPIABI", "MPI4PY_LIBMPI")  # each tells mpi4py which MPI to load

_NAME_THE_LIBRARY = """import mpi4py; mpi4py.rc(initialize=False)
from mpi4py import MPI; print(MPI.get_vendor()[0])"""


@dataclass(frozen=True)
class Launcher:
    """An `mpirun`, and the MPI that it belongs to."""

    path: str
    family: Family


@functools.cache
def find_launcher(search_path: str | None = None, python: Python = OWN_PYTHON) -> Launcher:
    """Find the first `mpirun` on that path or, by default, one that suits that Python's mpi4py."""
    launchers = _launchers(search_path or python.environment()["PATH"])
    first = next(launchers, None)
    if first is None:
        raise PilabError(
            "There is no mpirun on your PATH.",
            f"Load your site's MPI, or install one with: {python.how_to_add('mpich')}",
        )
    # Left to itself, mpi4py prefers the MPI beside its Python, which is first on that path.
    is_beside = os.path.dirname(first.path) == os.path.dirname(python.path)
    is_chosen = any(name in os.environ for name in LIBRARY_CHOICES)
    if search_path or (is_beside and not is_chosen):
        return first
    if not (answer := python.ask(_NAME_THE_LIBRARY)).ok:
        return first
    loaded = family_of(answer.stdout)
    return next((each for each in chain([first], launchers) if each.family == loaded), first)


def _launchers(search_path: str) -> Iterator[Launcher]:
    for folder in dict.fromkeys(search_path.split(os.pathsep)):
        if path := shutil.which("mpirun", path=folder):
            yield Launcher(path, family_of(run([path, "--version"], timeout=20).stdout))


def family_of(description: str) -> Family:
    """Tell which MPI a version's text describes. Intel MPI and MVAPICH launch as MPICH does."""
    return "openmpi" if "open-mpi" in description.lower().replace(" ", "-") else "mpich"


def launch_environment(python: Python = OWN_PYTHON) -> dict[str, str]:
    """Build the environment for a command from `launch_command`. The user's own settings win."""
    of_system = MACOS_SETTINGS if sys.platform == "darwin" else {}
    return {**OPEN_MPI_SETTINGS, **of_system, **python.environment()}


def launch_command(
    command: Command, ranks: int, hosts: Sequence[Host] = (), *, launcher: Launcher | None = None
) -> list[str]:
    """Build the command line that runs `command` on that many ranks, placed by `place_ranks`.

    With no hosts they run here, or wherever Slurm puts them inside one of its jobs.
    """
    launcher = launcher or find_launcher()
    words = [launcher.path, "-n", str(ranks)]
    if hosts:
        words += ["--host", _host_list(place_ranks(hosts, ranks))]
    if launcher.family == "openmpi" and (hosts or in_allocation()):
        for name in sorted(forwarded_environment()):  # MPICH passes on everything unasked
            words += ["-x", name]
    if hosts and not in_allocation():
        words = ["env", *_ssh_settings(launcher.family), *words]
    elif "SLURM_STEP_ID" in os.environ:
        words = ["env", *_step_settings(hosts), *words]
    return [*words, *map(str, command)]


def _host_list(placed: dict[str, int]) -> str:
    """Write the value of --host. It avoids "localhost", which MPICH gives others to call back."""
    own = "localhost" if all(map(is_here, placed)) else socket.gethostname()
    counts: Counter[str] = Counter()
    for name, count in placed.items():
        counts[own if name in LOOPBACK_NAMES else name] += count
    return ",".join(f"{name}:{count}" for name, count in counts.items())


def _step_settings(hosts: Sequence[Host]) -> list[str]:
    """Let a launch under `srun --pty bash` share that shell's CPUs, and see all the job's nodes."""
    settings = ["SLURM_OVERLAP=1"]
    if hosts:
        job = allocated_hosts()
        settings.append("SLURM_NODELIST=" + ",".join(host.name for host in job))
        settings.append("SLURM_TASKS_PER_NODE=" + ",".join(str(host.slots or 1) for host in job))
    return settings


def _ssh_settings(family: Family) -> list[str]:
    """Give the launcher's ssh our options. In a Slurm job, MPICH would pass them to srun."""

    def with_options(name: str) -> str:
        return f"{name}={' '.join([*os.environ.get(name, '').split(), *SSH_OPTIONS])}"

    if family == "mpich":
        return [with_options("HYDRA_LAUNCHER_EXTRA_ARGS")]
    return [  # versions 4 and 5. Without the tree, nodes need not log in to each other.
        with_options("OMPI_MCA_plm_rsh_args"),
        with_options("PRTE_MCA_plm_ssh_args"),
        "OMPI_MCA_plm_rsh_no_tree_spawn=1",
        "PRTE_MCA_plm_ssh_no_tree_spawn=1",
    ]


def without_notices(errors: str) -> str:
    """What the ranks printed, without the notices that Open MPI adds between lines of dashes.

    Those would push the ranks' own error out of a short quotation. They stay if there is no other.
    """
    return re.sub(r"(?ms)^-{40,}\n.*?^-{40,}$", "", errors).strip() or errors
