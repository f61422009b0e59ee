"""Tells a workspace that was moved from one that was copied.

A folder keeps its inode when it is renamed, and on every node that mounts it over NFS, but a copy
gets a new one. Only a clone of a whole disk keeps it, and that is known by its other machine.
"""

import os
from dataclasses import dataclass
from pathlib import Path

import psutil

from pilab.base.storage import digest
from pilab.learn.manifest import STATE

# Cloned cards often share a machine-id, but every Raspberry Pi has a serial number of its own.
MACHINE_FILES = (Path("/etc/machine-id"), Path("/sys/firmware/devicetree/base/serial-number"))


@dataclass(frozen=True)
class Origin:
    """Where a workspace is. A membership that an earlier pilab stored knows only the path."""

    path: Path
    inode: int | None = None
    device: int | None = None
    machine: str = ""  # This is empty on a network disk, which many machines share.


def origin_of(workspace: Path) -> Origin:
    status = (workspace / STATE).stat()
    machine = _this_machine() if _is_on_local_disk(status.st_dev) else ""
    return Origin(workspace.resolve(), status.st_ino, status.st_dev, machine)


def is_copy(then: Origin, now: Origin, original_remains: bool) -> bool:
    """Whether the workspace that is at `now` is a copy of the one that was at `then`."""
    if then.machine and now.machine and then.machine != now.machine:
        return True
    if then.inode == now.inode:
        return False
    if then.inode is None:
        return original_remains
    moved_to_another_disk = then.device != now.device and then.path != now.path
    return original_remains or not moved_to_another_disk


def _this_machine() -> str:
    return digest(b"".join(path.read_bytes() for path in MACHINE_FILES if os.access(path, os.R_OK)))


def _is_on_local_disk(device: int) -> bool:
    mounts = [disk.mountpoint for disk in psutil.disk_partitions()]
    return any(os.path.exists(mount) and os.stat(mount).st_dev == device for mount in mounts)
