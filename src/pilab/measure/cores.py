"""How many real cores a job's ranks get. Run as a program, it describes where one rank runs.

Counting hosts or CPUs is not enough: two hardware threads are one core, `taskset` and containers
withhold cores, and the hosts of a practice cluster are one machine. So the ranks are asked.
A paced practice node is the exception: it has a share of a core that no other node can take.
"""

import os
import sys
from collections import defaultdict
from collections.abc import Iterable

import psutil

from pilab.inside.machine import Placement, own_placement
from pilab.mpi.marked import print_record, records_in

PROBE = [sys.executable, "-Pm", __name__]
LOAD_SECONDS = 0.1  # The kernel counts idle time in hundredths of a second.


def real_cores(places: Iterable[Placement]) -> int:
    """Count how many of these ranks can each have a core to itself at the same moment."""
    machines: dict[str, dict[str, list[Placement]]] = defaultdict(lambda: defaultdict(list))
    for place in places:
        machines[place.machine + (place.host if place.pace else "")][place.host].append(place)
    return sum(
        min(
            len({core for ranks in hosts.values() for rank in ranks for core in rank.cores}),
            sum(map(_cores_of_host, hosts.values())),
        )
        for hosts in machines.values()
    )


def _cores_of_host(ranks: list[Placement]) -> int:
    # A quota of less than one core makes a slow core, which is still a core.
    quotas = [max(1, int(rank.quota)) for rank in ranks if rank.quota]
    quotas += [1 for rank in ranks if rank.pace]
    return min(len(ranks), len({core for rank in ranks for core in rank.cores}), *quotas)


def free_cores() -> float:
    """Watch how many of the CPUs that this process may use are left idle by other programs."""
    loads = dict(enumerate(psutil.cpu_percent(LOAD_SECONDS, percpu=True)))
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else loads
    return sum(1 - loads.get(cpu, 0) / 100 for cpu in allowed)


def places_in(output: str) -> list[Placement]:
    """Find what the ranks of a PROBE job printed, among whatever else was printed."""
    return records_in(output, Placement)


if __name__ == "__main__":
    print_record(own_placement())
