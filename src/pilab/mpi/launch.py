"""The one place that builds a command to start MPI ranks."""

import functools
import shutil
from dataclasses import dataclass
from typing import Literal

from pilab.base.errors import PilabError
from pilab.base.processes import Command, run, tool_environment

Family = Literal["mpich", "openmpi"]

# Open MPI refuses root and more ranks than cores, and pins ranks to cores that other jobs
# are using. MPICH does none of this, and ignores these settings.
OPEN_MPI_SETTINGS = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
}


@dataclass(frozen=True)
class Launcher:
    """An `mpirun`, and the MPI that it belongs to."""

    path: str
    family: Family


@functools.cache
def find_launcher() -> Launcher:
    """The `mpirun` installed beside this Python, or else the first on PATH."""
    path = shutil.which("mpirun", path=tool_environment()["PATH"])
    if path is None:
        raise PilabError(
            "There is no mpirun on your PATH. Install an MPI with `pip install mpich`, "
            "or load your site's own."
        )
    version = run([path, "--version"], timeout=20).stdout
    return Launcher(path, "openmpi" if "open-mpi" in version.lower().replace(" ", "-") else "mpich")


def launch_environment() -> dict[str, str]:
    """The environment for a command from `launch_command`. The user's own settings win."""
    return {**OPEN_MPI_SETTINGS, **tool_environment()}


def launch_command(command: Command, ranks: int) -> list[str]:
    """The command line that runs `command` on that many ranks."""
    return [find_launcher().path, "-n", str(ranks), *map(str, command)]
