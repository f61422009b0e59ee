"""The task that sets up munge and Slurm, unless the site has done so itself."""

import re
from pathlib import Path

from pilab.cluster.slurm_settings import NodeSize, slurm_conf
from pilab.pis.description import Pi
from pilab.pis.found import FoundCluster
from pilab.pis.places import MUNGE_KEY, SHARED, UNITS
from pilab.pis.survey import Hardware
from pilab.pis.system import WAIT_FOR_TIME
from pilab.pis.tasks import PlacedFile, Task, active, restart, settings_file

SLURM_CONF = "/etc/slurm/slurm.conf"
SYSTEM_MEBIBYTES = 150  # Linux and Slurm themselves need this much of a node.
ANY_MEMORY = {"SBATCH_MEM_PER_CPU": "0"}

ON_PIS = """\
SlurmUser=slurm
StateSaveLocation=/var/lib/slurm/slurmctld
SlurmdSpoolDir=/var/lib/slurm/slurmd
SlurmctldPidFile=/run/slurmctld.pid
SlurmdPidFile=/run/slurmd.pid
SlurmctldLogFile=/var/log/slurm/slurmctld.log
SlurmdLogFile=/var/log/slurm/slurmd.log
ProctrackType=proctrack/cgroup
TaskPlugin=task/cgroup
PriorityType=priority/basic
JobSubmitPlugins=lua
MaxArraySize=101
MessageTimeout=60
SlurmdTimeout=120
KillWait=10
PartitionName=DEFAULT DefaultTime=10
"""
KEEP_TRYING = "[Unit]\nStartLimitIntervalSec=0\n\n[Service]\nRestart=on-failure\nRestartSec=5\n"
# A node that started before the head takes no job until it has the head's time and the homes.
WAIT_FOR_HEAD = f"ExecStartPre={WAIT_FOR_TIME}\nExecStartPre=/bin/ls {SHARED}/\n"
# After a loose cable or a jump of the clock, Slurm would leave a node down for many minutes.
REJOIN = """\
[Unit]
Description=Report to Slurm again when it has given this node up

[Service]
ExecStart=/bin/sh -c 'while sleep 20; do \\
    sinfo --noheader --nodes=%l --states=down --format=%%E 2>&1 | grep -q "Not responding" && \\
    systemctl try-restart slurmd; done'

[Install]
WantedBy=multi-user.target
"""


def slurm(found: FoundCluster, pi: Pi) -> Task | None:
    survey, is_head = found.surveys[pi], pi == found.cluster.head
    daemon = "slurmctld" if is_head else "slurmd"
    files = {
        MUNGE_KEY: PlacedFile(found.munge_key, "400", "munge"),
        f"{UNITS}/{daemon}.service.d/pilab.conf": settings_file(
            KEEP_TRYING if is_head else KEEP_TRYING + WAIT_FOR_HEAD
        ),
    }
    if not found.has_own_slurm:
        says = "Set up munge and Slurm"
        files[SLURM_CONF] = settings_file(_slurm_conf(found))
        limit = "yes" if survey.limits_memory else "no"
        files["/etc/slurm/cgroup.conf"] = settings_file(
            f"ConstrainCores=yes\nConstrainRAMSpace={limit}\nConstrainSwapSpace={limit}\n"
        )
        if is_head:
            turns = Path(__file__).with_name("take_turns.lua").read_bytes()
            files["/etc/slurm/job_submit.lua"] = PlacedFile(turns)
    elif is_head or (survey.slurm_conf and "slurm" not in survey.tasks):
        return None
    else:
        says = "Join the site's own Slurm, with the head's settings"
        files[SLURM_CONF] = PlacedFile(found.head.slurm_conf.encode())
    units = ["munge", daemon]
    if not is_head:
        files[f"{UNITS}/pilab-rejoin.service"] = settings_file(REJOIN)
        units.append("pilab-rejoin")
    return Task("slurm", says, restart(*units), files, active(*units))


def _slurm_conf(found: FoundCluster) -> str:
    head = found.cluster.head
    nodes = {pi.name: _size(each) for pi, each in found.hardware.items() if pi != head}
    return slurm_conf("pis", head.name, nodes, ON_PIS)


def _size(hardware: Hardware) -> NodeSize:
    return NodeSize(hardware.cores, hardware.mebibytes - SYSTEM_MEBIBYTES)


def job_settings(found: FoundCluster) -> dict[str, str]:
    """What learners' jobs need in their environment, to fit a site's own Slurm.

    Where slurm.conf gives no RealMemory, Slurm takes a node to have 1 MB and refuses every request
    for more. The variable wins over a script's own line, and 0 asks for what there is.
    """
    declares_memory = re.search(r"(?im)^[^#\n]*(RealMemory=|^include\b)", found.head.slurm_conf)
    return dict(ANY_MEMORY) if found.has_own_slurm and not declares_memory else {}
