"""What one look at a Pi tells: its hardware, what it has already, and how it is."""

import base64
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pilab.base.sensors import Readings
from pilab.cluster.doctor.slurm import CONFIGURATIONS
from pilab.pis.description import Pi
from pilab.pis.places import CLASS_KEYS, HARDWARE, MUNGE_KEY, SEATS, STATE

PACKAGES = (
    *("chrony", "fake-hwclock", "nftables", "curl", "python3-venv"),
    *("nfs-common", "nfs-kernel-server", "munge", "slurm-client", "slurmctld", "slurmd"),
)
SERVICES = ("chrony", "munge", "slurmctld", "slurmd", "nfs-server", "pilab-class", "pilab-hub")


@dataclass(frozen=True)
class Hardware:
    """What the other Pis must know of one, even while it is off."""

    cores: int
    mebibytes: int
    interface: str
    host_key: str


@dataclass(frozen=True)
class Account:
    name: str
    uid: int
    home: str


@dataclass(frozen=True)
class PiSurvey:
    hardware: Hardware
    hostname: str
    bits: int
    machine: str
    python: str
    ssh_version: tuple[int, ...]
    free_bytes: int
    seconds_ahead: int  # of the machine that asked
    limits_memory: bool
    mounts_home: bool
    exports: list[str]  # These are the site's own, and not pilab's.
    packages: set[str]
    accounts: list[Account]
    groups: set[int]
    tasks: dict[str, str]  # Each task that was begun has its digest, if it ended and still holds.
    files: dict[str, bytes]
    slurm_conf: str
    services: dict[str, str]
    readings: Readings


def survey_script(pi: Pi) -> str:
    """The script, which root runs and which changes nothing."""
    settings = {
        "address": pi.address,
        "state": STATE,
        "packages": " ".join(PACKAGES),
        "services": " ".join(SERVICES),
        "files": " ".join([MUNGE_KEY, SEATS, HARDWARE, CLASS_KEYS]),
        "slurm_folders": " ".join(CONFIGURATIONS),
    }
    lines = "".join(f"{name}='{value}'\n" for name, value in settings.items())
    return lines + Path(__file__).with_name("survey.sh").read_text()


def parse_survey(output: str, now: float) -> PiSurvey:
    """Read the script's lines, each a word and its value. It ended when our clock said `now`."""
    said = defaultdict(list)
    for line in output.splitlines():
        word, _, value = line.partition(" ")
        said[word].append(value.strip())
    one = defaultdict(str, {word: values[0] for word, values in said.items()})

    def pairs(word: str) -> dict[str, str]:
        return {line.partition(" ")[0]: line.partition(" ")[2] for line in said[word]}

    mebibytes = int(one["memory"]) // 1024 // 32 * 32  # It varies a little from boot to boot.
    throttled = re.fullmatch("throttled=(0x[0-9a-f]+)", one["throttled"])
    return PiSurvey(
        hardware=Hardware(int(one["cores"]), mebibytes, one["interface"], one["host_key"]),
        hostname=one["hostname"],
        bits=int(one["bits"]),
        machine=one["machine"],
        python=one["python"].removeprefix("python"),
        ssh_version=tuple(map(int, re.findall(r"\d+", one["ssh"])[:2])),
        free_bytes=int(one["free"]) * 1024,
        seconds_ahead=round(int(one["clock"]) - now),
        limits_memory="memory" in one["controllers"].split(),
        mounts_home=bool(one["home_mount"]),
        exports=said["export"],
        packages={name for name, state in pairs("package").items() if state == "installed"},
        accounts=[Account(n, int(uid), home) for n, uid, home in map(_fields, said["account"])],
        groups=set(map(int, said["group"])),
        tasks=pairs("task"),
        files={name: base64.b64decode(text) for name, text in pairs("file").items()},
        slurm_conf=base64.b64decode(one["slurm_conf"]).decode(errors="replace"),
        services=dict(zip(SERVICES, said["service"], strict=False)),
        readings=Readings(
            pi_model=one["model"] or None,
            celsius=int(one["heat"]) / 1000 if one["heat"] else None,
            throttled=int(throttled[1], 16) if throttled else None,
        ),
    )


def _fields(line: str) -> list[str]:
    return line.split(":")
