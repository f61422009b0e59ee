"""Prepares a card's boot partition, from which cloud-init sets a Pi up as it first starts."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network
from pathlib import Path
from typing import Any

import yaml

from pilab.base.errors import UsageError
from pilab.base.reading import read_text
from pilab.base.storage import digest, replace_file
from pilab.pis.access import forget_host_key, public_key
from pilab.pis.description import Pi, PiCluster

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
    network = IPv4Network(f"{cluster.head.address}/24", strict=False)
    if IPv4Address(pi.address) not in network:
        raise UsageError(
            f"{pi.name}'s address, {pi.address}, is not on the head's network.",
            f"In {cluster.file}, let the addresses differ only in their last number.",
        )
    user_data, wiring, about = (
        _settings(folder / each) for each in ("user-data", "network-config", "meta-data")
    )
    try:
        wiring = _wired(wiring, pi)
        user_data = _named(user_data, pi, cluster.admin, public_key(cluster))
    except (TypeError, AttributeError) as error:
        cause = f"The settings in {folder} are not laid out as cloud-init expects."
        raise UsageError(cause, WRITE_AGAIN) from error
    files = {"user-data": "#cloud-config\n" + _yaml(user_data), "network-config": _yaml(wiring)}
    # cloud-init acts once for each id, so a changed card needs a new one.
    identity = f"pilab-{digest(''.join(files.values()).encode())[:12]}"
    about.pop("instance_id", None)
    files["meta-data"] = _yaml({**about, "instance-id": identity})
    files["cmdline.txt"] = _kernel_line(read_text(folder / "cmdline.txt"), identity)
    copies = [replace_file(folder / n, text.encode(), folder / KEPT) for n, text in files.items()]
    forget_host_key(cluster, pi)
    return WrittenCard(pi, [copy for copy in copies if copy], bool(wiring["network"].get("wifis")))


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


def _settings(path: Path) -> Settings:
    try:
        settings = (yaml.safe_load(read_text(path)) if path.exists() else None) or {}
    except yaml.YAMLError as error:
        fix = f"Fix it, or start again. {WRITE_AGAIN}"
        raise UsageError(f"{path} is not YAML.", fix, details=str(error)) from error
    if not isinstance(settings, dict):
        raise UsageError(f"{path} holds no settings that pilab can add to.", WRITE_AGAIN)
    return settings


def _yaml(settings: Settings) -> str:
    return str(yaml.safe_dump(settings, sort_keys=False, width=10_000))


def _named(settings: Settings, pi: Pi, admin: str, key: str) -> Settings:
    """Add the name, the key and ssh. An account that the Imager made keeps its password."""
    users = settings.get("users") or []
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


def _with(items: list[Any] | None, item: object) -> list[Any]:
    return items if items and item in items else [*(items or []), item]


def _wired(settings: Settings, pi: Pi) -> Settings:
    """The switch leads nowhere else, so the wired port gets no gateway and Wi-Fi keeps its own."""
    network = {"version": 2, **(settings.get("network", settings) or {})}
    port = {"dhcp4": False, "addresses": [f"{pi.address}/24"], "optional": True}
    return {"network": {**network, "ethernets": {**(network.get("ethernets") or {}), WIRED: port}}}


def _kernel_line(line: str, identity: str) -> str:
    """The firmware reads only the first line. The Imager's id there wins over that in meta-data."""
    words = [word for word in line.split() if word != "cgroup_disable=memory"]
    line = " ".join(_with(words, MEMORY_LIMITS))
    return re.sub(r"(?<=;)(i|instance-id)=[^;\s]*", f"i={identity}", line) + "\n"
