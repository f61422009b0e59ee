"""Prepares a card's boot partition, from which cloud-init sets a Pi up as it first starts."""

import os
import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from typing import Any

import yaml

from pilab.base.errors import UsageError
from pilab.base.reading import read_text, refuse_odd_spaces
from pilab.base.storage import digest, replace_file
from pilab.pis.access import forget_host_key, known_hosts, public_key
from pilab.pis.description import HEAD_ADDRESS, Pi, PiCluster

KEPT = "before-pilab"
WIRED = "eth0"
MEMORY_LIMITS = "cgroup_enable=memory"  # Without it, Slurm cannot hold a job to its memory.
START_SSH = ["systemctl", "enable", "--now", "ssh"]
WRITE_AGAIN = "Write Raspberry Pi OS Lite (64-bit) to it with the Imager."

Settings = dict[str, Any]


@dataclass(frozen=True)
class WrittenCard:
    pi: Pi
    kept: list[Path]
    has_wifi: bool


def write_card(cluster: PiCluster, name: str, folder: Path) -> WrittenCard:
    pi = cluster.pi_named(name)
    _require_card(folder)
    _require_usable_address(cluster, pi)
    user_data, wiring, about = (
        _settings(folder / each) for each in ("user-data", "network-config", "meta-data")
    )
    try:
        wiring = _wired(wiring, pi)
        user_data = _named(user_data, pi, cluster.admin, public_key(cluster))
    except (TypeError, AttributeError) as error:
        cause = f"The settings in {folder} are not laid out as the Imager writes them."
        raise UsageError(cause, WRITE_AGAIN) from error
    files = {"user-data": "#cloud-config\n" + _yaml(user_data), "network-config": _yaml(wiring)}
    # cloud-init acts once for each id, so a changed card needs a new one.
    identity = f"pilab-{digest(''.join(files.values()).encode())[:12]}"
    about.pop("instance_id", None)
    files["meta-data"] = _yaml({**about, "instance-id": identity})
    files["cmdline.txt"] = _kernel_line(folder / "cmdline.txt", identity)
    known_hosts(cluster)  # If that cannot be written, the card must stay as it is.
    copies = [replace_file(folder / n, text.encode(), folder / KEPT) for n, text in files.items()]
    forget_host_key(cluster, pi)
    return WrittenCard(pi, [copy for copy in copies if copy], bool(wiring["network"].get("wifis")))


def _require_usable_address(cluster: PiCluster, pi: Pi) -> None:
    address = IPv4Address(pi.address)
    network = IPv4Network(f"{cluster.head.address}/24", strict=False)
    if address not in network:
        raise UsageError(
            f"{pi.name}'s address, {pi.address}, is not on the head's network.",
            f"In {cluster.file}, let the addresses differ only in their last number.",
        )
    is_special = address.is_loopback or address.is_multicast or address.is_reserved
    if is_special or address in (network.network_address, network.broadcast_address):
        raise UsageError(
            f"{pi.name}'s address, {pi.address}, is one that no machine on a switch can have.",
            f"In {cluster.file}, give it one such as {HEAD_ADDRESS}, that ends in 1 to 254.",
        )


def _require_card(folder: Path) -> None:
    if not all((folder / name).is_file() for name in ("cmdline.txt", "config.txt")):
        raise UsageError(
            f"{folder} is not a card's boot partition: it lacks cmdline.txt or config.txt.",
            "After the Imager has written the card, take it out and put it in again. "
            "Then name the drive that is called bootfs.",
        )
    if (folder / "kernel7.img").exists():
        raise UsageError(f"The card in {folder} holds a 32-bit system.", WRITE_AGAIN)
    if not (folder / "meta-data").exists():
        raise UsageError(
            f"The system in {folder} has no cloud-init, so it would ignore these settings.",
            f"{WRITE_AGAIN} Or do without cards: see docs/pi-setup.md.",
        )
    if not os.access(folder, os.W_OK):
        raise UsageError(
            f"The card in {folder} is read-only for you.",
            "Take it out, move the switch on its adapter away from LOCK, and put it in again.",
        )


def _settings(path: Path) -> Settings:
    text = read_text(path) if path.exists() else ""
    for number, line in enumerate(text.split("\n"), 1):
        # YAML would take an odd space before a value for part of the key, and lose the setting.
        refuse_odd_spaces(re.split("[\"'#]", line)[0], path, number)
    try:
        settings = yaml.safe_load(text) or {}
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        fix = f"Fix it, or start again. {WRITE_AGAIN}"
        raise UsageError(f"{path} is not YAML.", fix, details=str(error)) from error
    if not isinstance(settings, dict) or text.startswith("#!"):
        raise UsageError(f"{path} holds no settings that pilab can add to.", WRITE_AGAIN)
    return settings


def _yaml(settings: Settings) -> str:
    return str(yaml.safe_dump(settings, sort_keys=False, width=10_000))


def _named(settings: Settings, pi: Pi, admin: str, key: str) -> Settings:
    """Add the name, the key and ssh. An account that the Imager made keeps its password."""
    users = _as_list(settings.get("users"))
    accounts = [each for each in [settings.get("user"), *users] if isinstance(each, dict)]
    account = next((each for each in accounts if each.get("name") == admin), None)
    if account is None:
        account = {"name": admin, "shell": "/bin/bash", "lock_passwd": True}
        settings["users"] = [*users, account]
    if not account.get("sudo"):
        has_password = account.keys() & {"passwd", "hashed_passwd", "plain_text_passwd"}
        account["sudo"] = "ALL=(ALL) ALL" if has_password else "ALL=(ALL) NOPASSWD:ALL"
    account["ssh_authorized_keys"] = _with(account.get("ssh_authorized_keys"), key)
    commands = _with(settings.get("runcmd"), START_SSH)
    return {**settings, "hostname": pi.name, "manage_etc_hosts": True, "runcmd": commands}


def _as_list(items: object) -> list[Any]:
    """Text would otherwise be taken apart into its letters, and a table into its keys."""
    if items and not isinstance(items, list):
        raise TypeError("a list is needed")
    return items if isinstance(items, list) else []


def _with(items: object, item: object) -> list[Any]:
    listed = _as_list(items)
    return listed if item in listed else [*listed, item]


def _wired(settings: Settings, pi: Pi) -> Settings:
    """The switch leads nowhere else, so the wired port gets no gateway and Wi-Fi keeps its own."""
    network = {"version": 2, **(settings.get("network", settings) or {})}
    if str(network["version"]) != "2":
        raise TypeError("version 1 would ignore the address")
    port = {"dhcp4": False, "addresses": [f"{pi.address}/24"], "optional": True}
    return {"network": {**network, "ethernets": {**(network.get("ethernets") or {}), WIRED: port}}}


def _kernel_line(path: Path, identity: str) -> str:
    """The firmware reads only the first line. The Imager's id there wins over that in meta-data."""
    line = read_text(path).strip().partition("\n")[0]
    words = [word for word in line.split() if word != "cgroup_disable=memory"]
    if not any(word.startswith("root=") for word in words):
        cause = f"The first line of {path} has no root=, so the Pi would not start."
        raise UsageError(cause, WRITE_AGAIN)
    line = " ".join(_with(words, MEMORY_LIMITS))
    return re.sub(r"(?<=;)(i|instance-id)=[^;\s]*", f"i={identity}", line) + "\n"
