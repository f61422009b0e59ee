"""The files that each host of a practice cluster lays over its own view of /etc."""

import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path

import psutil

from pilab.cluster.practice.caller import HOST_TMPDIR, Caller
from pilab.cluster.practice.plan import CPUS_A_NODE, HEAD, SLURM_MEGABYTE, ClusterPlan
from pilab.cluster.slurm_settings import NodeSize, slurm_conf
from pilab.inside.machine import PACE_FILE

NODE_FAIL_SECONDS = 20


@dataclass(frozen=True)
class File:
    text: str
    mode: int = 0o644
    owner: int = 0


@dataclass(frozen=True)
class KeyPair:
    private: str
    public: str


def settings(
    plan: ClusterPlan, caller: Caller, host_key: KeyPair, user_key: KeyPair, slurm_version: str
) -> dict[str, File]:
    """Build the files, by their path below /etc. Root owns all but the caller's ssh key."""
    addresses = "".join(f"{plan.address(host)} {host}\n" for host in plan.hosts)
    pace = {PACE_FILE: File(plan.pace.as_json())} if plan.pace else {}
    return {
        **pace,
        "hosts": File(f"127.0.0.1 localhost\n{addresses}"),
        "pilab/munge.key": File(secrets.token_hex(64), 0o600),
        "pilab/host_key": File(host_key.private, 0o600),
        "pilab/user_key": File(user_key.private, 0o600, caller.uid),
        "pilab/known_hosts": File(f"* {host_key.public}"),
        "pilab/authorized_keys": File(user_key.public),
        "ssh/ssh_config": File(SSH_CONFIG),
        "ssh/sshd_config": File(_sshd_config(caller)),
        "pam.d/sshd": File(SSHD_PAM),
        "slurm/slurm.conf": File(_slurm_config(plan)),
        "slurm/cgroup.conf": File(f"CgroupPlugin={cgroup_plugin(slurm_version)}\n"),
        "slurm/plugstack.conf": File(""),
    }


def write_files(files: dict[str, File], folder: Path) -> None:
    for name, file in files.items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.parent.chmod(0o755)
        path.touch(0o600)
        path.write_text(file.text)
        path.chmod(file.mode)
        os.chown(path, file.owner, 0)


def cgroup_plugin(slurm_version: str) -> str:
    """Choose a plugin that leaves cgroups alone. Before 24.05 Slurm needs one, and v1's is idle."""
    release = tuple(map(int, re.findall(r"\d+", slurm_version)[:2]))
    return "disabled" if release >= (24, 5) else "cgroup/v1"


SSH_CONFIG = """\
IdentityFile /etc/pilab/user_key
IdentitiesOnly yes
IdentityAgent none
GlobalKnownHostsFile /etc/pilab/known_hosts
UserKnownHostsFile /dev/null
StrictHostKeyChecking yes
KexAlgorithms curve25519-sha256
SendEnv LANG LC_*
"""

# Without PAM, sshd turns away an account that has no password. No password is ever right.
SSHD_PAM = """\
auth required pam_deny.so
account required pam_permit.so
session required pam_permit.so
"""


def _sshd_config(caller: Caller) -> str:
    return f"""\
HostKey /etc/pilab/host_key
AuthorizedKeysFile /etc/pilab/authorized_keys
AllowUsers "{caller.name}"
PermitRootLogin {"prohibit-password" if caller.uid == 0 else "no"}
PasswordAuthentication no
KbdInteractiveAuthentication no
UsePAM yes
DisableForwarding yes
PrintMotd no
PrintLastLog no
MaxStartups 100
PidFile /run/sshd.pid
AcceptEnv LANG LC_*
# A bash that takes itself for a subshell passes over ~/.bashrc, which can take seconds.
SetEnv TMPDIR={HOST_TMPDIR} SHLVL=1
Subsystem sftp internal-sftp
"""


def _slurm_config(plan: ClusterPlan) -> str:
    megabytes = plan.megabytes or psutil.virtual_memory().total // SLURM_MEGABYTE
    nodes = dict.fromkeys(plan.nodes, NodeSize(CPUS_A_NODE, megabytes))
    return slurm_conf("practice", HEAD, nodes, SLURM_IN_NAMESPACES)


SLURM_IN_NAMESPACES = f"""\
SlurmUser=root
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
TmpFS=/run/slurm/tmp
SlurmctldPidFile=/run/slurm/slurmctld.pid
SlurmdPidFile=/run/slurm/slurmd.pid
SlurmctldLogFile=/run/log/slurmctld.log
SlurmdLogFile=/run/log/slurmd.log
SlurmdParameters=config_overrides
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdTimeout={NODE_FAIL_SECONDS}
KillWait=5
"""
