"""The Slurm settings that the lessons rely on, for the practice cluster and for real Pis alike."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class NodeSize:
    cpus: int
    mebibytes: int


def slurm_conf(name: str, head: str, nodes: Mapping[str, NodeSize], particular: str) -> str:
    """The text of slurm.conf. `particular` holds the lines that only this kind of cluster has."""
    sizes = "".join(
        f"NodeName={node} CPUs={size.cpus} RealMemory={size.mebibytes}\n"
        for node, size in nodes.items()
    )
    return f"""\
ClusterName={name}
SlurmctldHost={head}
AuthType=auth/munge
MailProg=/bin/true
MpiDefault=none
PropagateResourceLimits=NONE
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU={min(size.mebibytes // size.cpus for size in nodes.values())}
SchedulerParameters=batch_sched_delay=0,sched_interval=1
EnforcePartLimits=ALL
ReturnToService=2
{particular}{sizes}\
PartitionName=pi Nodes={",".join(nodes)} Default=YES MaxTime=60 State=UP
"""
