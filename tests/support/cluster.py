"""Practice clusters for tests. Mark a test that uses one `cluster`; it is skipped unless root.

    on_cluster("srun -N3 hostname", "--memory", "512MB", cwd=workspace)
    on_cluster("pilab doctor --hosts node01,node02", faults={"node02": CUT_LINK})

    with open_cluster(cwd=workspace) as cluster:      # several steps on one cluster
        cluster.as_root("node02", "sed -i s/a/b/ /etc/hosts")
        finished = cluster.run("ssh node02 hostname")

A host's /etc, /run, mounts and network are its own, and go with it. All other files are the
machine's: hide them with `hidden(path)`, and never change them. Faults are made from outside, by
the test's own root. Nothing inside the cluster can do the same.
"""

import functools
import os
import pwd
import shlex
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from pilab.base.processes import family, run, running, tail, tool_environment
from pilab.cluster.practice.host import NAMESPACES
from pilab.cluster.practice.needs import ROOT_ENVIRONMENT
from pilab.learn.workspace import init_workspace
from pilab.mpi.launch import launch_environment
from tests.support.commands import PILAB, ROOT, eventually, require

CUT_LINK = "ip link set eth0 down"
ASK_FOR_PASSWORD = """: >/etc/pilab/authorized_keys
sed -i 's/^PasswordAuthentication no/PasswordAuthentication yes/' /etc/ssh/sshd_config
old=$(cat /run/sshd.pid); kill "$old"; while kill -0 "$old" 2>/dev/null; do sleep 0.05; done
"$(command -v sshd)"; until [ -s /run/sshd.pid ]; do sleep 0.05; done"""
HOLD = "echo ready; sleep infinity; exit"


def hidden(path):
    """A fault: on that host, this folder or file is empty."""
    empty = "-t tmpfs tmpfs" if Path(path).is_dir() else "--bind /dev/null"
    return f"mount {empty} {shlex.quote(str(path))}"


def cgroups_of(pid):
    """The folders of the control groups that this `pilab cluster` made."""
    folders = (Path(folder) for folder, _, _ in os.walk("/sys/fs/cgroup"))
    return [folder for folder in folders if folder.name.startswith(f"pilab-{pid}-")]


def share_of(cluster, node):
    """The share of a core that the kernel allows a program which srun starts on that node."""
    groups = cluster.run(f"srun -w {node} cat /proc/self/cgroup").stdout
    for folder in cgroups_of(cluster.process.pid):
        if f"/{folder.name}\n" not in groups:
            continue
        if (folder / "cpu.max").exists():
            quota, period = (folder / "cpu.max").read_text().split()
            return int(quota) / int(period)
        if (folder / "cpu.cfs_quota_us").exists():
            quota, period = ((folder / f"cpu.cfs_{n}_us").read_text() for n in ("quota", "period"))
            return int(quota) / int(period)
    return None


def require_cluster():
    if os.geteuid() != 0:
        pytest.skip("the practice cluster needs root")
    require("slurmctld", "slurmd", "munged", "sshd")


@functools.cache
def ordinary_user():
    """An account with a shell, not root's, that can run pilab from here."""
    require_cluster()
    for account in pwd.getpwall():
        if account.pw_uid >= 1000 and account.pw_shell.endswith("sh"):
            ids = [f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--init-groups"]
            if run(["setpriv", *ids, *PILAB, "--version"], timeout=120).ok:
                return account.pw_name
    pytest.skip("no ordinary user can run this pilab: make one with `useradd -m -s /bin/bash`")


@contextmanager
def users_workspace():
    """A new workspace of the ordinary user's, who cannot enter pytest's own folders."""
    user = ordinary_user()
    with tempfile.TemporaryDirectory(prefix="pilab-test-") as folder:
        init_workspace(workspace := Path(folder, "my pilab"))
        assert run(["chown", "-R", f"{user}:", folder], timeout=120).ok
        yield workspace


def cluster_environment(user=None, env=None):
    """Root gets the settings without which Open MPI refuses it. A `user` gets none."""
    base = tool_environment() if user else launch_environment()
    environment = {key: text for key, text in base.items() if not key.startswith("SUDO_")}
    if user:
        environment["SUDO_UID"] = str(pwd.getpwnam(user).pw_uid)
    return {**environment, **(env or {})}


class Cluster:
    def __init__(self, process, user, cwd):
        self.process, self.account, self.cwd = process, pwd.getpwnam(user or "root"), cwd
        self.pids = {}
        for each in family(process.pid):
            words = _command_line(each)
            if words[:1] == ["sh"] and words[1].endswith("boot.sh"):
                self.pids.setdefault(words[2], each.pid)
            elif words == ["sh", "-c", HOLD]:
                self.holder, self.environment = each, each.environ()

    def _on(self, host):
        return ["nsenter", f"--target={self.pids[host]}", *NAMESPACES, "--"]

    def as_root(self, host, script):
        """Run a bash script as root on that host. It must succeed. Returns what it prints."""
        finished = run([*self._on(host), "bash", "-ec", script], timeout=60, env=ROOT_ENVIRONMENT)
        assert finished.ok, finished.stderr
        return finished.stdout

    def command(self, script):
        """The command line for a bash script on head, as the caller. Give it `environment`."""
        ids = [f"--reuid={self.account.pw_uid}", f"--regid={self.account.pw_gid}"]
        become = ["setpriv", *ids, "--init-groups", "--no-new-privs"]
        return [*self._on("head"), *become, "env", "-C", str(self.cwd), "bash", "-c", script]

    def run(self, script, timeout=180):
        return run(self.command(script), timeout=timeout, env=self.environment)


def _command_line(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


@contextmanager
def open_cluster(*options, cwd=ROOT, user=None, env=None):
    """A cluster that stays up for the block, called by root or by the `user` named."""
    require_cluster()
    command = [*PILAB, "cluster", *map(str, options), "--", "sh", "-c", HOLD]
    environment = cluster_environment(user, env)
    with (
        tempfile.TemporaryFile() as output,
        running(command, cwd=cwd, env=environment, stdout=output, stderr=output) as process,
    ):
        said = Path(f"/proc/self/fd/{output.fileno()}").read_bytes
        eventually(lambda: b"ready" in said() or process.poll() is not None, 180)
        assert said().endswith(b"ready\n"), tail(output)
        try:
            yield Cluster(process, user, cwd)
        finally:
            process.terminate()
            process.wait(60)


def on_cluster(script, *options, cwd=ROOT, timeout=180, user=None, env=None, faults=None):
    """Run a bash script on head of a new cluster. `faults` maps a host to a script for root."""
    if faults:
        with open_cluster(*options, cwd=cwd, user=user, env=env) as cluster:
            for host, fault in faults.items():
                cluster.as_root(host, fault)
            return cluster.run(script, timeout)
    require_cluster()
    command = [*PILAB, "cluster", *map(str, options), "--", "bash", "-c", script]
    return run(command, cwd=cwd, timeout=timeout, env=cluster_environment(user, env))
