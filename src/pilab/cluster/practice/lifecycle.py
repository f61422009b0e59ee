"""The practice cluster: a head and nodes on this machine, with real Slurm, munge and sshd."""

import itertools
import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from pilab.base.processes import run, wait_for
from pilab.cluster.practice.caller import Caller
from pilab.cluster.practice.host import PATIENCE_SECONDS, PracticeHost, as_root, booting
from pilab.cluster.practice.limits import apply_limits, node_groups
from pilab.cluster.practice.needs import ROOT_ENVIRONMENT
from pilab.cluster.practice.plan import ClusterPlan
from pilab.cluster.practice.settings import KeyPair, settings, write_files

LOGIN_SCRIPT = Path(__file__).with_name("login.py")
SECONDS_TO_TIDY_UP = 3


@contextmanager
def practice_cluster(plan: ClusterPlan, caller: Caller) -> Iterator[PracticeHost]:
    """Start a cluster, and give its head once every node is idle. Nothing is stored on disk."""
    with ExitStack() as stack:
        groups = stack.enter_context(node_groups(plan))
        hosts = {name: stack.enter_context(booting(name)) for name in plan.hosts}
        head, *nodes = hosts.values()
        for host in hosts.values():
            stack.callback(host.hang_up)  # so that they all stop at once
            host.reach("waiting for settings")
        for group in groups:
            (group.folder / "cgroup.procs").write_text(str(hosts[group.node].pid))
        # A quota is handed out core by core, so a node that moved about would lose some of it.
        for node, cpu in zip(nodes, itertools.cycle(plan.cpus), strict=False):
            os.sched_setaffinity(node.pid, [cpu])
        _cable(head, nodes, plan.link_megabits)
        keys = _new_key(head, "host"), _new_key(head, "user")
        files = settings(plan, caller, *keys, as_root(["slurmd", "-V"]))
        # A slurmd that finds no controller sleeps before it tries again, so head goes first.
        for batch in ([head], nodes):
            for host in batch:
                write_files(files, host.path("/run/pilab/etc"))
                host.tell(plan.address(host.name))
            for host in batch:
                host.reach("up")
        head.reach("every node idle", lambda: _idle_nodes(head) == len(nodes))
        apply_limits(groups, plan)  # only now, so that the daemons start at full speed
        yield head


def _cable(head: PracticeHost, nodes: list[PracticeHost], megabits: int | None) -> None:
    """Join the hosts to a switch inside head, so that the machine's network has no way in."""
    head.network("ip", "link", "add", "switch", "up", "type", "bridge")
    for host in (head, *nodes):  # head has a cable too, since MPICH will not use a bridge
        port = f"to-{host.name}"
        cable = f"{port} up master switch type veth peer name eth0 netns {host.pid}"
        head.network("ip", "link", "add", *cable.split())
        if megabits:
            burst = max(32_000, megabits * 500)  # bytes in 4 ms, a tick of the kernel's clock
            shape = f"root tbf rate {megabits}mbit burst {burst} latency 50ms".split()
            head.network("tc", "qdisc", "add", "dev", port, *shape)
            host.network("tc", "qdisc", "add", "dev", "eth0", *shape)


def _new_key(head: PracticeHost, name: str) -> KeyPair:
    file = f"/run/pilab/{name}_key"
    as_root(head.entered("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", file))
    return KeyPair(head.path(file).read_text(), head.path(f"{file}.pub").read_text())


def _idle_nodes(head: PracticeHost) -> int:
    sinfo = head.entered("sinfo", "--noheader", "--Node", "--format=%t")
    return run(sinfo, timeout=PATIENCE_SECONDS, env=ROOT_ENVIRONMENT).stdout.split().count("idle")


def run_on_head(head: PracticeHost, caller: Caller, command: list[str]) -> int:
    """Run the command as the caller, on this terminal. Returns its status as a shell would."""
    become = [f"--reuid={caller.uid}", f"--regid={caller.gid}", "--init-groups", "--no-new-privs"]
    with tempfile.TemporaryFile() as request, _terminal_kept():
        request.write(json.dumps([os.getcwd(), command, caller.environment]).encode())
        request.seek(0)
        login = [sys.executable, "-IS", str(LOGIN_SCRIPT), str(request.fileno())]
        # nsenter must sit out a Ctrl-C, to report how the command took it.
        unmoved = ["/bin/sh", "-c", "trap '' INT QUIT; exec \"$@\"", "sh"]
        child = subprocess.Popen(
            [*unmoved, *head.entered("setpriv", *become, "--", *login)],
            cwd="/",
            env={**ROOT_ENVIRONMENT, "LC_ALL": "C.UTF-8"},
            pass_fds=[request.fileno()],
        )
        try:
            wait_for(child, None, lambda: caller.sudo and os.getppid() != caller.sudo.pid, 0.5)
        except KeyboardInterrupt:
            wait_for(child, SECONDS_TO_TIDY_UP)
            raise
        finally:
            head.hang_up()
            child.send_signal(signal.SIGCONT)  # nsenter stops when its command does
            status = child.wait()
    return status if status >= 0 else 128 - status


@contextmanager
def _terminal_kept() -> Iterator[None]:
    """Take the terminal back afterwards. A shell on head cannot see whom to return it to."""
    ours = False
    with suppress(OSError):
        ours = os.tcgetpgrp(0) == os.getpgrp()
    try:
        yield
    finally:
        if ours:
            before = signal.signal(signal.SIGTTOU, signal.SIG_IGN)
            with suppress(OSError):
                os.tcsetpgrp(0, os.getpgrp())
            signal.signal(signal.SIGTTOU, before)
