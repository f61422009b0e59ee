"""Reaching another host without MPI, whose launchers hang or say little when a login fails."""

import re
import shlex
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from pilab.base.errors import PilabError
from pilab.base.processes import Command, Finished, run, tool_environment
from pilab.base.text import counted, last_lines
from pilab.mpi.hosts import Host, in_allocation

# Never ask a question, give up on a silent host, and notice a link that is cut later on.
SSH_OPTIONS = [
    "-oBatchMode=yes",
    "-oConnectTimeout=30",
    "-oServerAliveInterval=5",
    "-oServerAliveCountMax=3",
]
LOOPBACK_NAMES = ("localhost", "127.0.0.1")
LEAST_PATIENCE = 5  # seconds
SSH_FAILED = 255
LOGINS_AT_ONCE = 64

_FORWARDED = re.compile(
    r"(LD_LIBRARY_)?PATH|VIRTUAL_ENV|\w+_NUM_THREADS|(PYTHON|MPI4PY_|NUMBA_|PILAB_|LINE_PROF)\w*"
)
# What ssh says, what that means, and what to do.
_LOGIN_FAULTS = [
    (
        "Could not resolve hostname",
        "No host has this name.",
        "Check its spelling, or add it to /etc/hosts.",
    ),
    (
        "IDENTIFICATION HAS CHANGED",
        "Its ssh host key has changed, as it does when a card is written again.",
        "If you expected that, run `ssh-keygen -R {host}`, then `ssh {host} true`.",
    ),
    (
        "Host key verification failed",
        "ssh does not know this host yet, and would stop to ask about it.",
        "Run `ssh {host} true` once, and answer yes.",
    ),
    (
        "Permission denied|Too many authentication failures",
        "It asks for a password, or refuses your ssh key.",
        "Run `ssh-copy-id {host}`; first `ssh-keygen`, if you have no key. "
        "A key with a passphrase needs `ssh-add`.",
    ),
    (
        "Connection refused",
        "It is on the network, but its ssh server is down.",
        "On that host, run `sudo systemctl enable --now ssh`.",
    ),
    (
        "kex_exchange_identification|Not allowed at this time",
        "Its ssh server turns logins away: too many came at once, or too many failed just now.",
        "Wait a minute. For a class, `pilab pis setup` raises its limits.",
    ),
    (
        "timed out during banner exchange",
        "It took the connection, but did not start the login in time. It may be very busy.",
        "Try again in a minute. If `ssh {host} true` still waits, restart that host.",
    ),
    (
        "timed out|No route to host|unreachable|Host is down|not responding",
        "It is down, or off the network.",
        "Check its power and its cable, and its address in /etc/hosts.",
    ),
]


@dataclass(frozen=True)
class LoginFault:
    """Why ssh cannot get into a host, and what to do about it."""

    cause: str
    fix: str


def forwarded_environment() -> dict[str, str]:
    """Gather the settings that remote ranks need in order to run as local ones do."""
    return {name: value for name, value in tool_environment().items() if _FORWARDED.fullmatch(name)}


def is_here(name: str) -> bool:
    """Whether a launcher would start this host's ranks without logging in to it."""
    own = socket.gethostname().lower()
    return name.lower() in (*LOOPBACK_NAMES, own, own.partition(".")[0])


def run_on(host: Host, command: Command, timeout: float) -> Finished:
    """Run the command once on the host, by the way that a launcher would take."""
    words = list(map(str, command))
    if is_here(host.name):
        return run(words, timeout=timeout)
    if in_allocation():
        step = ["srun", "--overlap", "--mpi=none", "-N1", "-n1", f"--nodelist={host.name}"]
        return run([*step, "env", *words], timeout=timeout)
    settings = [f"{name}={value}" for name, value in forwarded_environment().items()]
    line = shlex.join(["env", *settings, *words])
    # One who allows more time expects a slow host, whose login is slow too.
    patience = max(LEAST_PATIENCE, round(timeout / 4))
    waiting = [f"-oConnectTimeout={patience}", f"-oServerAliveInterval={patience}"]
    # Of two values for an option, ssh takes the first.
    return run(["ssh", *waiting, *SSH_OPTIONS, "-x", "--", host.name, line], timeout=timeout)


def login_fault(host: Host, finished: Finished) -> LoginFault | None:
    """Explain why ssh did not let `run_on` in. The result is None if it did."""
    if finished.returncode != SSH_FAILED or finished.timed_out:
        return None
    for message, cause, fix in _LOGIN_FAULTS:
        if re.search(message, finished.stderr):
            return LoginFault(cause, fix.format(host=host.name))
    return LoginFault(
        f"ssh cannot log in: {last_lines(finished.stderr, 2)}",
        f"Make `ssh {host.name} true` work without a question.",
    )


def require_reachable(hosts: Sequence[Host]) -> None:
    """Raise PilabError unless ssh gets into each host. Call it once, before launching ranks."""

    def problem(host: Host) -> str | None:
        finished = run_on(host, ["true"], timeout=30)
        if fault := login_fault(host, finished):
            return f"{host.name}: {fault.cause} {fault.fix}"
        if finished.timed_out:
            return f"{host.name}: A login stalls. Try `ssh {host.name} true`."
        return None

    if in_allocation():  # Slurm hands out only nodes that answer
        return
    with ThreadPoolExecutor(LOGINS_AT_ONCE) as pool:
        problems = list(filter(None, pool.map(problem, hosts)))
    if problems:
        raise PilabError(
            f"ssh cannot get into {counted(len(problems), 'host')}.",
            "Do as it says below, or name only the hosts that work.",
            details="\n".join(problems),
        )
