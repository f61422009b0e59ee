"""Shares the machine's cores out among the nodes of a paced cluster."""

import math
import os
from dataclasses import dataclass
from pathlib import Path

import psutil

from pilab.base.errors import PilabError
from pilab.base.text import counted
from pilab.base.units import MEGABYTE
from pilab.inside.machine import core_of, cpu_quota

USABLE_PERCENT = 85  # of each core. The rest is for head, the network and your other programs
LEAST_PERCENT = 10  # below this, Python and MPI take too long to start
LEAST_SLOW_SHARE = 0.02
MEGABYTES_A_NODE = 100  # its daemons, and one rank with NumPy
PERIOD_MICROSECONDS = 20_000

# A rank that spins while it waits should give the core to the rank that it waits for.
# The idle threads of NumPy's BLAS spin too.
PACED_ENVIRONMENT = {
    "MPIR_CVAR_CH4_PROGRESS_THROTTLE": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Capacity:
    """What the machine has to share out."""

    cpus: tuple[int, ...]  # one hardware thread of each core: two threads are not two cores
    quota: float | None  # in cores, if a container sets one
    free_megabytes: int


def this_capacity() -> Capacity:
    threads = {core_of(cpu): cpu for cpu in sorted(os.sched_getaffinity(0), reverse=True)}
    free = psutil.virtual_memory().available // MEGABYTE
    return Capacity(tuple(sorted(threads.values())), cpu_quota(Path("/")), free)


def share_for(nodes: int, capacity: Capacity) -> float:
    """Work out the share of a core that each of so many nodes gets when all are busy."""
    if _fits(nodes, capacity):
        return _percent(nodes, capacity) / 100
    most = max((count for count in range(1, nodes) if _fits(count, capacity)), default=0)
    if _percent(nodes, capacity) < LEAST_PERCENT:
        cores = min(len(capacity.cpus), capacity.quota or math.inf)
        lack = (
            f"{cores:g} {'core' if cores == 1 else 'cores'} would give each node "
            f"{_percent(nodes, capacity)}% of a core, and it needs {LEAST_PERCENT}%"
        )
    else:
        lack = f"each node needs {MEGABYTES_A_NODE} MB, and {capacity.free_megabytes} MB are free"
    raise PilabError(
        f"This machine is too small for {counted(nodes, 'paced node')}: {lack}.",
        f"Use --nodes {most} or fewer, or leave out --paced." if most else "Leave out --paced.",
    )


def _percent(nodes: int, capacity: Capacity) -> int:
    on_fullest_core = math.ceil(nodes / len(capacity.cpus))
    cores_each = min(1 / on_fullest_core, (capacity.quota or math.inf) / nodes)
    return int(USABLE_PERCENT * cores_each)


def _fits(nodes: int, capacity: Capacity) -> bool:
    has_memory = nodes * MEGABYTES_A_NODE <= capacity.free_megabytes
    return has_memory and _percent(nodes, capacity) >= LEAST_PERCENT
