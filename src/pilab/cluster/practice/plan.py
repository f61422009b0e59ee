"""What a practice cluster is to look like, from the options that people type."""

import math
import re
from dataclasses import dataclass, replace

from pilab.base.errors import UsageError
from pilab.cluster.practice.pacing import LEAST_SLOW_SHARE, PERIOD_MICROSECONDS, Capacity, share_for
from pilab.mpi.cpus import Pace

HEAD = "head"
CPUS_A_NODE = 4  # as on a Pi, however many cores this machine has
MAX_NODES = 16
SLURM_MEGABYTE = 2**20  # --memory is in the unit of Slurm's --mem, and of a Pi's memory
MEMORY_RANGE_MB = (128, 1024 * 1024)
LINK_RANGE_MBIT = (1, 10_000)
SHARE_RANGE = (0.05, 1.0)
DEFAULT_SHARE = 0.25
PACED_LINK = "100Mbit"  # a Pi 3's Ethernet

_AMOUNT = re.compile(r"(\d{1,9}(?:\.\d{1,9})?)\s*([a-z/]*)")
_MEGABYTES = {"m": 1, "mb": 1, "mib": 1, "g": 1024, "gb": 1024, "gib": 1024}
_MEGABITS = {"": 1} | {
    prefix + suffix: scale
    for prefix, scale in (("m", 1), ("g", 1000))
    for suffix in ("", "bit", "bit/s", "bps")
}


@dataclass(frozen=True)
class ClusterPlan:
    """The nodes of a practice cluster and their limits, of which None means unlimited."""

    nodes: tuple[str, ...]
    megabytes: int | None
    link_megabits: int | None
    slow: frozenset[str]
    slow_share: float
    paced_share: float | None = None  # of a core, for each node
    cpus: tuple[int, ...] = ()  # those that paced nodes are dealt out to

    @property
    def hosts(self) -> tuple[str, ...]:
        return (HEAD, *self.nodes)

    def address(self, host: str) -> str:
        return f"10.141.0.{100 + self.hosts.index(host)}"

    def share(self, node: str) -> float | None:
        """Work out the part of one core that the node may use."""
        if node in self.slow:
            return round(self.slow_share * (self.paced_share or 1), 6)
        return self.paced_share

    @property
    def pace(self) -> Pace | None:
        if self.paced_share is None:
            return None
        shares = {node: self.share(node) or 1 for node in self.nodes}
        return Pace(self.paced_share, PERIOD_MICROSECONDS / 1e6, shares)


def make_plan(
    nodes: int, memory: str, link: str, slow: list[str], share: float | None
) -> ClusterPlan:
    if not 1 <= nodes <= MAX_NODES:
        raise UsageError(f"--nodes cannot be {nodes}.", f"Give a number from 1 to {MAX_NODES}.")
    names = tuple(f"node{number:02}" for number in range(1, nodes + 1))
    slowed = frozenset(name for text in slow for name in text.lower().replace(",", " ").split())
    if unknown := sorted(slowed - set(names)):
        raise UsageError(
            f"--slow: there is no {unknown[0]!r}.", f"The nodes are {', '.join(names)}."
        )
    if share is not None and not slowed:
        raise UsageError(
            "--slow-share has no node to slow down.", f"Name one: add --slow {names[-1]}."
        )
    if share is not None and not SHARE_RANGE[0] <= share <= SHARE_RANGE[1]:
        raise UsageError(
            f"--slow-share cannot be {share:g}.",
            f"Give the share of its speed that a slow node keeps, from {SHARE_RANGE[0]} to 1 "
            "(0.5 is half speed).",
        )
    wanted_memory = "--memory", "a size from 128MB to 1024GB with its unit, such as 512MB or 2GB"
    wanted_link = "--link", "a speed from 1Mbit to 10Gbit, such as 100Mbit"
    return ClusterPlan(
        names,
        _amount(memory, _MEGABYTES, MEMORY_RANGE_MB, *wanted_memory),
        _amount(link, _MEGABITS, LINK_RANGE_MBIT, *wanted_link),
        slowed,
        DEFAULT_SHARE if share is None else share,
    )


def paced(plan: ClusterPlan, capacity: Capacity) -> ClusterPlan:
    """Give each node of the plan an equal share of a core. A slow one keeps a part of that."""
    share = share_for(len(plan.nodes), capacity)
    if plan.slow and share * plan.slow_share < LEAST_SLOW_SHARE:
        raise UsageError(
            f"A slow node would keep {share * plan.slow_share:.1%} of a core, too little to "
            "start a rank on.",
            f"Use --slow-share {math.ceil(100 * LEAST_SLOW_SHARE / share) / 100} or more, "
            "or fewer nodes.",
        )
    return replace(plan, paced_share=share, cpus=capacity.cpus)


def _amount(
    text: str, units: dict[str, int], limits: tuple[int, int], option: str, wanted: str
) -> int | None:
    typed = text.strip().lower()
    if typed in ("none", "unlimited"):
        return None
    if (found := _AMOUNT.fullmatch(typed)) and found[2] in units:
        amount = round(float(found[1]) * units[found[2]])
        if limits[0] <= amount <= limits[1]:
            return amount
    raise UsageError(f"{option} cannot be {text!r}.", f"Give {wanted}, or `none` for no limit.")
