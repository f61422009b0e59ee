"""Opens a server's port, and works out the address to give the room."""

import errno
import ipaddress
import platform
import re
import resource
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from pilab.base.errors import UsageError

_HOST_AND_PORT = re.compile(r"(?i)(?:http://)?([a-z\d_.-]+|\[[\da-f:]+\])(?::(\d{1,5}))?/?")
WSL_NOTE = (
    "Under WSL this address may be private to your computer. If the room cannot reach it, set "
    "networkingMode=mirrored in .wslconfig, or forward the port and give Windows' own --address."
)


@dataclass(frozen=True)
class RoomAddress:
    """The http://HOST:PORT that learners are given, and sentences for whoever starts the server."""

    shown: str
    is_local: bool
    advice: list[str]


@contextmanager
def listening(bind: str, port: int) -> Iterator[socket.socket]:
    family = socket.AF_INET6 if ":" in bind else socket.AF_INET
    try:
        listener = socket.create_server((bind, port), family=family, backlog=1024)
    except OSError as error:
        fix = "Give --bind one of this machine's addresses, or 0.0.0.0 for all of them."
        if error.errno in (errno.EADDRINUSE, errno.EACCES):
            fix = "Choose another --port, above 1023."
        raise UsageError(f"Cannot listen on {bind}, port {port}: {error}.", fix) from error
    with listener:
        yield listener


def room_address(listener: socket.socket, chosen: str | None = None) -> RoomAddress:
    """The address that was `chosen`, as HOST or HOST:PORT, or else the likeliest for a room."""
    host, port = listener.getsockname()[:2]
    is_local = ipaddress.ip_address(host).is_loopback
    shown, *others = addresses_of(listener)
    advice = []
    if is_local:
        advice.append("Only this machine can reach it. To let the room in, add --bind 0.0.0.0")
    if chosen is not None:
        parts = _HOST_AND_PORT.fullmatch(chosen.strip())
        if not parts or int(parts[2] or 0) > 65535:
            raise UsageError(
                f"--address {chosen} is not a host's name or address.",
                "Give HOST or HOST:PORT, such as 192.168.1.20:8000.",
            )
        return RoomAddress(f"http://{parts[1]}:{parts[2] or port}", is_local, advice)
    if others:
        advice.append(f"If the room is on another network, give its --address: {', '.join(others)}")
    if not is_local and "microsoft" in platform.release().lower():
        advice.append(WSL_NOTE)
    return RoomAddress(shown, is_local, advice)


def addresses_of(listener: socket.socket) -> list[str]:
    """Each http://HOST:PORT at which it can be reached, the likeliest for a room first."""
    host, port = listener.getsockname()[:2]
    hosts = [host]
    if ipaddress.ip_address(host).is_unspecified:
        up = {name for name, state in psutil.net_if_stats().items() if state.isup}
        own = [
            ipaddress.ip_address(each.address.partition("%")[0])
            for name, addresses in psutil.net_if_addrs().items()
            for each in addresses
            if name in up and each.family == listener.family
        ]
        outward = [ip for ip in own if not ip.is_loopback] or own
        hosts = list(map(str, sorted(outward, key=lambda ip: ip.is_link_local))) or hosts
    return [f"http://[{each}]:{port}" if ":" in each else f"http://{each}:{port}" for each in hosts]


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit, which macOS sets at 256, and return how many it may now open."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if soft != resource.RLIM_INFINITY and soft < allowed:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
