"""What the facts about a host mean for the workshop."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from pilab.base.sensors import HELD_BACK, SINCE_BOOT, UNDER_VOLTAGE, Readings
from pilab.base.text import counted, last_lines
from pilab.base.units import MEGABYTE
from pilab.cluster.doctor.probe import IMPORTED, LOOKED_UP, Facts, Request

LEAST_MEMORY = 300 * MEGABYTE  # the serial program's ten million samples, and Python around them
ROOMY_MEMORY = 800 * MEGABYTE  # a 1 GB Pi has a little more than this for Linux
CLOCK_SECONDS = 5
HOT_CELSIUS = 75  # a Pi slows itself from 80
OLDEST = {"numpy": (1, 26), "line_profiler": (5, 0), "mpi4py": (4, 1)}
OPTIONAL = {
    "numba": "compiling with Numba",
    "py-spy": "profiling by sampling",
    "memray": "memory by line",
}
SAME_VENV = (
    f"Share {sys.prefix} with every node, or install the same versions at that path on each."
)
SHARE = "Mount the same home folder on every node (see docs/pi-setup.md)."


@dataclass(frozen=True)
class Problem:
    """A failure stops the workshop. A warning costs a part of it, or spoils its timings."""

    level: Literal["failure", "warning"]
    cause: str
    fix: str


def failure(cause: str, fix: str) -> Problem:
    return Problem("failure", cause, fix)


def warning(cause: str, fix: str) -> Problem:
    return Problem("warning", cause, fix)


def size(count: int) -> str:
    """Write a number of bytes in MB or GB."""
    return (
        f"{count / (1000 * MEGABYTE):.1f} GB"
        if count >= 1000 * MEGABYTE
        else f"{count // MEGABYTE} MB"
    )


def own_problems(facts: Facts) -> Iterator[Problem]:
    """Find what is wrong with a host, whatever the others are like."""
    yield from _packages(facts)
    yield from _memory(facts)
    yield from power_and_heat(facts.readings)
    if facts.bits == 32:
        yield warning(
            "Python is 32-bit: Numba cannot be installed, and NumPy's sums wrap round at "
            "2,147,483,647.",
            "Install a 64-bit system if you can. docs/pi-setup.md lists what runs without one.",
        )
    for name, address in facts.addresses.items():
        if address and address.startswith("127.") and name not in ("localhost", address):
            yield failure(
                f"The name {name} resolves to {address}, an address that no other host can reach.",
                f"In /etc/hosts, take {name} off the line for {address} and give it its address "
                "on the cluster's network.",
            )


def _packages(facts: Facts) -> Iterator[Problem]:
    for name in IMPORTED + LOOKED_UP:
        if name in facts.import_errors:
            yield failure(
                f"{name} cannot be imported: {last_lines(facts.import_errors[name], 1)}",
                f"Run `pip install --force-reinstall {name}` in the venv.",
            )
        elif name not in facts.packages and name not in OPTIONAL:
            how = "Install pilab again" if name == "pilab" else f"Run `pip install {name}`"
            yield failure(f"{name} is not installed.", f"{how} in the venv, {sys.prefix}.")
    for name, oldest in OLDEST.items():
        version = facts.packages.get(name)
        if version and tuple(map(int, re.findall(r"\d+", version)[:2])) < oldest:
            least = ".".join(map(str, oldest))
            yield failure(
                f"{name} {version} is too old: the lessons need {least} or later.",
                f"Run `pip install --upgrade '{name}>={least}'` in the venv.",
            )
    if "mpi4py" in facts.packages and facts.mpi_library is None:
        yield failure(
            "mpi4py finds no MPI library.",
            "Run `pip install 'mpich>=4.3'`, or install the system's: "
            "`sudo apt install openmpi-bin`. Unset MPI4PY_LIBMPI and MPI4PY_MPIABI, if set.",
        )


def _memory(facts: Facts) -> Iterator[Problem]:
    if facts.memory < LEAST_MEMORY:
        yield failure(
            f"Too little memory: {size(facts.memory)}, and the lessons need {size(LEAST_MEMORY)}.",
            "Use a larger machine, or lift the limit (`ulimit -v`, a container's, Slurm's --mem).",
        )
    elif facts.memory < ROOMY_MEMORY:
        yield warning(
            f"{size(facts.memory)} of memory is enough for one learner's smaller runs only.",
            "Give serial_numpi.py at most 10 million samples. The other programs need little.",
        )
    elif facts.free_memory is not None and facts.free_memory < LEAST_MEMORY:
        yield warning(
            f"Only {size(facts.free_memory)} of memory is free.",
            "Close other programs. `top -o %MEM` shows which are largest.",
        )


def power_and_heat(readings: Readings) -> Iterator[Problem]:
    now = readings.throttled or 0
    earlier = now >> SINCE_BOOT
    power = "Use the official power supply for this model, and a short, thick cable."
    cooling = "Fit a heat sink or a fan, and give the boards some air."
    if now & UNDER_VOLTAGE:
        yield failure("Under-voltage now: this Pi runs slowly, and may damage its card.", power)
    elif earlier & UNDER_VOLTAGE:
        yield warning("Under-voltage since it booted, so timings may vary under load.", power)
    # Low voltage sets the throttling bits too, and a fan would not help that.
    if now & HELD_BACK and not now & UNDER_VOLTAGE:
        yield warning("Throttled now: heat is holding its clock down.", cooling)
    elif earlier & HELD_BACK and not (now | earlier) & UNDER_VOLTAGE:
        yield warning("Throttled by heat since it booted, so long runs will slow down.", cooling)
    elif readings.pi_model and (readings.celsius or 0) >= HOT_CELSIUS:
        yield warning(f"At {readings.celsius:.0f} °C already; it slows itself from 80 °C.", cooling)


def differences(facts: Facts, here: Facts, request: Request) -> Iterator[Problem]:
    """Find how a node differs from the machine that launches its ranks."""
    if (facts.python, facts.bits) != (here.python, here.bits):
        same_series = facts.python.split(".")[:2] == here.python.split(".")[:2]
        yield (warning if same_series and facts.bits == here.bits else failure)(
            f"Python is {facts.python} ({facts.bits}-bit), "
            f"but {here.python} ({here.bits}-bit) on {here.hostname}.",
            "Put the same system image, with the same updates, on every node.",
        )
    theirs = {**facts.packages, "The MPI library": facts.mpi_library}
    for name, version in {**here.packages, "The MPI library": here.mpi_library}.items():
        if version and theirs.get(name) not in (version, None):
            fix = SAME_VENV if name in here.packages else "Install the same MPI on every node."
            yield failure(f"{name} is {theirs[name]}, but {version} on {here.hostname}.", fix)
        elif name in OPTIONAL and name not in theirs:
            yield warning(f"{name} is not installed, as it is on {here.hostname}.", SAME_VENV)
    yield from _workspace(facts, here, request)


def _workspace(facts: Facts, here: Facts, request: Request) -> Iterator[Problem]:
    unlike = sorted(name for name, digest in here.files.items() if facts.files.get(name) != digest)
    if not facts.has_folder or (here.files and not facts.files):
        what = "workspace" if request.workspace else "folder"
        yield failure(f"The {what} {request.workspace or request.folder} is missing.", SHARE)
    elif unlike:
        others = f", and so for {counted(len(unlike) - 1, 'other file')}" if unlike[1:] else ""
        state = "is different" if unlike[0] in facts.files else "is missing"
        yield failure(f"In its copy of the workspace, {unlike[0]} {state}{others}.", SHARE)
    elif not facts.sees_marker:
        yield warning("The workspace is a copy: it will not see the next file you edit.", SHARE)


def clock_problems(facts: Facts, asked: float, answered: float, here: str) -> Iterator[Problem]:
    """Check the host's clock against this one.

    The probe ran between `asked` and `answered`, so a slow login is never taken for a wrong clock.
    """
    ahead, behind = facts.ended - answered, asked - facts.started
    if max(ahead, behind) > CLOCK_SECONDS:
        seconds = abs(ahead - behind) / 2
        yield failure(
            f"Its clock is {_duration(seconds)} {'ahead of' if ahead > 0 else 'behind'} {here}'s. "
            "That confuses make and Python's caches, and past five minutes Slurm stops.",
            f"Have every node take its time from {here} (see docs/pi-setup.md).",
        )


def _duration(seconds: float) -> str:
    for unit, length in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if seconds >= 2 * length:
            return counted(round(seconds / length), unit)
    return counted(round(seconds), "second")
