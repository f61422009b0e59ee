"""Runs on each host for `pilab doctor`, and prints the facts about it as a line of JSON.

It needs only the standard library and starts no MPI, since either may be what is broken.
"""

import hashlib
import importlib
import importlib.metadata
import json
import os
import platform
import socket
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pilab.base.machine import free_memory, memory_limit
from pilab.base.sensors import Readings, read_sensors
from pilab.mpi.marked import print_record

IMPORTED = ("numpy", "line_profiler", "mpi4py")
LOOKED_UP = ("pilab", "pytest", "cloudpickle", "psutil", "matplotlib", "py-spy", "numba", "memray")
SHARED_FILES = ("code/**/*.py", "code/**/*.sh", "work/*.py", "work/*.sh")
LOOK_UP_SECONDS = 2


@dataclass(frozen=True)
class Request:
    """What the doctor asks each host to look at."""

    folder: str  # where ranks would start
    workspace: str | None
    marker: str | None  # a new file, which only a host that shares the workspace can see
    names: list[str]  # of all the hosts, if there are several


@dataclass(frozen=True)
class Facts:
    """What one host says about itself."""

    hostname: str
    python: str
    bits: int
    packages: dict[str, str]  # versions
    import_errors: dict[str, str]
    mpi_library: str | None
    cores: int
    memory: int  # bytes: the machine's, or a lower limit on this process
    free_memory: int | None
    addresses: dict[str, str | None]  # None: no such name
    has_folder: bool
    files: dict[str, str]  # digests
    sees_marker: bool
    readings: Readings
    started: float
    ended: float


def gather_facts(request: Request) -> Facts:
    started = time.time()
    packages, import_errors = package_versions()
    return Facts(
        hostname=socket.gethostname(),
        python=platform.python_version(),
        bits=64 if sys.maxsize > 2**32 else 32,  # a 32-bit system may boot a 64-bit kernel
        packages=packages,
        import_errors=import_errors,
        mpi_library=mpi_library() if "mpi4py" in packages else None,
        cores=os.cpu_count() or 1,
        memory=memory_limit(),
        free_memory=free_memory(),
        addresses=look_up([socket.gethostname(), *request.names]) if request.names else {},
        has_folder=os.path.isdir(request.folder),
        files=digests(Path(request.workspace)) if request.workspace else {},
        sees_marker=request.marker is None or os.path.exists(request.marker),
        readings=read_sensors(),
        started=started,
        ended=time.time(),
    )


def package_versions() -> tuple[dict[str, str], dict[str, str]]:
    versions, errors = {}, {}
    for name in IMPORTED + LOOKED_UP:
        try:
            if name in IMPORTED:
                versions[name] = importlib.import_module(name).__version__
            else:
                versions[name] = importlib.metadata.version(name)
        except Exception as error:
            if not (isinstance(error, ModuleNotFoundError) and error.name == name):
                errors[name] = f"{type(error).__name__}: {error}"
    return versions, errors


def mpi_library() -> str | None:
    import mpi4py

    mpi4py.rc(initialize=False)
    try:
        from mpi4py import MPI
    except (ImportError, RuntimeError):
        return None
    vendor, version = MPI.get_vendor()
    return f"{vendor} {'.'.join(map(str, version))}"


def look_up(names: list[str]) -> dict[str, str | None]:
    """Find each name's address. A name that waits on an absent name server is left out."""
    addresses: dict[str, str | None] = {}

    def resolve() -> None:
        for name in names:
            try:
                addresses[name] = socket.gethostbyname(name)
            except (OSError, UnicodeError):
                addresses[name] = None

    resolver = threading.Thread(target=resolve, daemon=True)
    resolver.start()
    resolver.join(LOOK_UP_SECONDS)
    return dict(addresses)


def digests(workspace: Path) -> dict[str, str]:
    found = {}
    for pattern in SHARED_FILES:
        for path in workspace.glob(pattern):
            with suppress(OSError), path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()[:16]
                found[str(path.relative_to(workspace))] = digest
    return found


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # else numpy may not load in little memory
    print_record(gather_facts(Request(**json.loads(sys.argv[1]))))
