"""Caps each node's memory, and holds slow and paced ones to their share, with cgroups v1 or v2."""

import math
import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.cluster.practice.needs import ROOT_ENVIRONMENT
from pilab.cluster.practice.pacing import PERIOD_MICROSECONDS
from pilab.cluster.practice.plan import ClusterPlan
from pilab.inside.machine import read_setting

CGROUPS = Path("/sys/fs/cgroup")
LEAST_QUOTA_MICROSECONDS = 1000  # the kernel's floor
LEAST_PERIOD_MICROSECONDS = 4000
WITHOUT = {"memory": "run with --memory none", "cpu": "leave out --slow and --paced"}

# Waits for its input to close, as it does however pilab ends, then removes the groups as they
# empty. It is nobody's child, so that it outlives a kill of pilab's whole family.
_SWEEPER = """exec 3<&0
(read -r _ <&3
for group; do
    tries=300
    while [ -d "$group" ] && ! rmdir "$group" && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
done) &"""


@dataclass(frozen=True)
class NodeGroup:
    """One controller's cgroup for one node. Under v2, a node's controllers share a folder."""

    node: str
    controller: str
    folder: Path
    version: int


def plan_groups(plan: ClusterPlan, membership: str, root: Path = CGROUPS) -> list[NodeGroup]:
    """List the groups to make. `membership` is the text of /proc/self/cgroup."""
    controllers = ["memory"] if plan.megabytes else []
    if plan.slow or plan.paced_share:
        controllers.append("cpu")
    own = {
        controller: path.lstrip("/")
        for _, names, path in (line.split(":", 2) for line in membership.splitlines())
        for controller in names.split(",")
    }
    unified = [controller for controller in controllers if controller not in own]
    name = f"pilab-{os.getpid()}-{secrets.token_hex(2)}"
    groups = []
    for controller in controllers:
        if controller in unified:
            parent, version = _v2_parent(root, own.get("", ""), unified), 2
        else:
            # A container is told its path on the machine, but sees its own group as the top.
            nested = root / controller / own[controller]
            parent, version = nested if nested.is_dir() else root / controller, 1
        groups += [
            NodeGroup(node, controller, parent / f"{name}-{node}", version) for node in plan.nodes
        ]
    return groups


def _v2_parent(root: Path, own: str, controllers: list[str]) -> Path:
    """Find the nearest group that hands down these controllers. One with processes cannot."""

    def lacking(file: Path) -> list[str]:
        listed = read_setting(file).split()
        return [controller for controller in controllers if controller not in listed]

    for path in (Path(own), *Path(own).parents):
        if not (missing := lacking(root / path / "cgroup.subtree_control")):
            return root / path
    # Only the machine's own top group lacks this file. In a container, the top is an inner one.
    if (root / "cgroup.type").exists():
        raise PilabError(
            f"This container's top cgroup does not hand down the {missing[0]} controller, "
            "and cannot while it holds processes.",
            f"Either {WITHOUT[missing[0]]}, or start the container again with "
            "--privileged --cgroupns=host.",
        )
    if absent := lacking(root / "cgroup.controllers"):
        raise PilabError(
            f"This kernel offers no {absent[0]} cgroup controller.",
            f"You can {WITHOUT[absent[0]]}. "
            "On Raspberry Pi OS, cgroup_enable=memory in cmdline.txt switches the memory one on.",
        )
    raise PilabError(
        f"The {missing[0]} cgroup controller is switched off.",
        f"Either {WITHOUT[missing[0]]}, or:\n"
        f"  echo +{missing[0]} | sudo tee {root}/cgroup.subtree_control",
    )


def limits(group: NodeGroup, plan: ClusterPlan) -> dict[str, str]:
    """Say what to write to which file of the group, in order."""
    if group.controller == "memory":
        size = f"{plan.megabytes}M"
        if group.version == 2:
            return {"memory.max": size, "memory.swap.max": "0"}
        return {"memory.limit_in_bytes": size, "memory.swappiness": "0"}
    if (share := plan.share(group.node)) is None:
        return {}
    # A short period makes the node evenly slow, not stop and go.
    # The weight keeps it slower than the others when they all compete for too few cores.
    shortest = PERIOD_MICROSECONDS if plan.paced_share else LEAST_PERIOD_MICROSECONDS
    weight = plan.slow_share if group.node in plan.slow else 1
    period = max(shortest, math.ceil(LEAST_QUOTA_MICROSECONDS / share))
    quota = round(period * share)
    if group.version == 2:
        return {"cpu.max": f"{quota} {period}", "cpu.weight": str(round(100 * weight))}
    return {
        "cpu.cfs_period_us": str(period),
        "cpu.cfs_quota_us": str(quota),
        "cpu.shares": str(round(1024 * weight)),
    }


def apply_limits(groups: list[NodeGroup], plan: ClusterPlan) -> None:
    for group in groups:
        for name, value in limits(group, plan).items():
            # A kernel built without swap has no file for it.
            if "swap" not in name or (group.folder / name).exists():
                (group.folder / name).write_text(value)


@contextmanager
def node_groups(plan: ClusterPlan) -> Iterator[list[NodeGroup]]:
    """Make empty groups, with no limits yet, which are removed even if pilab is killed."""
    groups = plan_groups(plan, Path("/proc/self/cgroup").read_text())
    with subprocess.Popen(
        ["/bin/sh", "-c", _SWEEPER, "pilab-sweeper", *{group.folder for group in groups}],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env=ROOT_ENVIRONMENT,
        start_new_session=True,
    ) as sweeper:
        try:
            for group in groups:
                _make(group)
            yield groups
        finally:
            sweeper.communicate()


def _make(group: NodeGroup) -> None:
    try:
        group.folder.mkdir(0o755, exist_ok=True)
    except OSError as error:
        raise PilabError(
            f"Cannot make a cgroup in {group.folder.parent}: {error.strerror}.",
            f"In a container, start it with --privileged --cgroupns=host; "
            f"or {WITHOUT[group.controller]}.",
        ) from error
