"""How the machine that runs `pilab pis` reaches the Pis: its key, its route and its tunnel."""

import shlex
import socket
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import run, running
from pilab.base.reading import read_text
from pilab.base.storage import write_whole
from pilab.base.text import last_lines
from pilab.pis.description import Pi, PiCluster

SSH_PORT = 22
KNOCK_SECONDS = 5


def public_key(cluster: PiCluster) -> str:
    """The public half of the administrator's key. The pair is made if there is none."""
    public = Path(f"{cluster.key}.pub")
    if not cluster.key.exists() and not public.exists():
        cluster.key.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _keygen("-q", "-t", "ed25519", "-N", "", "-f", cluster.key)
    text = read_text(public) if public.exists() else _keygen("-y", "-f", cluster.key)
    if not text.startswith(("ssh-", "ecdsa-", "sk-")):
        raise PilabError(f"{public} is not a public ssh key.", f"Check `key` in {cluster.file}.")
    return text.splitlines()[0]


def known_hosts(cluster: PiCluster) -> Path:
    path = cluster.private_folder() / "known_hosts"
    path.touch()
    return path


def forget_host_key(cluster: PiCluster, pi: Pi) -> None:
    """A Pi makes a new host key when it starts from a new card."""
    for name in [pi.address, cluster.room_address] if pi == cluster.head else [pi.address]:
        _keygen("-R", name, "-f", known_hosts(cluster))


def _keygen(*arguments: str | Path) -> str:
    finished = run(["ssh-keygen", *arguments], timeout=60)
    if not finished.ok:
        said = last_lines(finished.stderr, 2)
        raise PilabError("ssh-keygen failed.", "Check `key` in the cluster's file.", details=said)
    return finished.stdout


def write_ssh_config(cluster: PiCluster) -> Path:
    """Reach each Pi on the switch if the head answers there, or else all through the head."""
    path = cluster.private_folder() / "ssh_config"
    write_whole(path, ssh_config(cluster, path, _answers(cluster.head.address)).encode())
    return path


def ssh_config(cluster: PiCluster, path: Path, is_on_switch: bool) -> str:
    head = cluster.head
    lines = [f"Host {head.name}"]
    lines.append(f"  HostName {head.address if is_on_switch else cluster.room_address}")
    for node in cluster.nodes:
        lines += [f"Host {node.name}", f"  HostName {node.address}"]
        if not is_on_switch:
            lines.append(f"  ProxyCommand ssh -qF {shlex.quote(str(path))} -W %h:%p {head.name}")
    lines += [
        "Host *",
        f"  User {cluster.admin}",
        f'  IdentityFile "{cluster.key}"',
        f'  UserKnownHostsFile "{known_hosts(cluster)}"',
        "  StrictHostKeyChecking accept-new",
        "  BatchMode yes",
        "  ServerAliveInterval 30",
    ]
    return "\n".join(lines) + "\n"


def _answers(address: str) -> bool:
    try:
        socket.create_connection((address, SSH_PORT), KNOCK_SECONDS).close()
    except OSError:
        return False
    return True


@contextmanager
def lending_internet(config: Path, pis: Sequence[Pi], port: int) -> Iterator[None]:
    """During the block, each Pi has a proxy at its own `port` that fetches through this machine."""
    tunnel = ["ssh", "-F", str(config), "-N", "-o", "PermitRemoteOpen *:80 *:443"]
    with ExitStack() as stack:
        for pi in pis:
            command = [*tunnel, "-R", f"127.0.0.1:{port}", pi.name]
            stack.enter_context(running(command, stderr=subprocess.DEVNULL))
        yield
