"""The machines that a bundle can be made for."""

import platform
import re
import sys
from dataclasses import dataclass

from pilab.base.errors import UsageError

OLDEST_PYTHON = 11  # of Python 3


def _manylinux(machine: str, glibc: int) -> tuple[str, ...]:
    """List the tags of older C libraries too, since pip does not know that they will do."""
    recent = (f"manylinux_2_{minor}_{machine}" for minor in range(glibc, 4, -1))
    return (*recent, f"manylinux2014_{machine}")


@dataclass(frozen=True)
class Platform:
    name: str
    description: str
    system: str  # as sys.platform has it
    machine: str  # as platform.machine() has it
    tags: tuple[str, ...]  # of the wheels that it can install
    usual_pythons: tuple[str, ...] = ()


PLATFORMS = (
    # Bookworm has Python 3.11 and glibc 2.36; Trixie has Python 3.13.
    Platform(
        "pi",
        "64-bit Raspberry Pi OS",
        "linux",
        "aarch64",
        _manylinux("aarch64", 36),
        ("3.11", "3.13"),
    ),
    Platform("linux", "Linux or WSL on Intel or AMD", "linux", "x86_64", _manylinux("x86_64", 28)),
    Platform("mac", "macOS on Apple silicon", "darwin", "arm64", ("macosx_13_0_arm64",)),
    Platform("mac-intel", "macOS on Intel", "darwin", "x86_64", ("macosx_13_0_x86_64",)),
)
OTHER_NAMES = {"aarch64": "pi", "x86_64": "linux", "wsl": "linux", "macos": "mac"}


@dataclass(frozen=True)
class Target:
    platform: Platform
    python: str

    def __str__(self) -> str:
        return f"{self.platform.description}, Python {self.python}"

    @property
    def name(self) -> str:
        """The name of its list of wheels, which install.py works out on the machine itself."""
        return f"{self.platform.system}-{self.platform.machine}-python{self.python}"

    @property
    def markers(self) -> dict[str, str]:
        """The facts that a requirement such as `x; sys_platform == "linux"` can ask about."""
        return {
            "implementation_name": "cpython",
            "implementation_version": f"{self.python}.0",
            "os_name": "posix",
            "platform_machine": self.platform.machine,
            "platform_python_implementation": "CPython",
            "platform_release": "",
            "platform_system": self.platform.system.capitalize(),
            "platform_version": "",
            "python_full_version": f"{self.python}.0",
            "python_version": self.python,
            "sys_platform": self.platform.system,
        }


def chosen_targets(platforms: list[str], pythons: list[str]) -> list[Target]:
    """Pair each platform with each Python. Where none is named, this machine's is taken."""
    versions = [_python(text) for text in _separated(pythons)]
    this_python = f"3.{sys.version_info.minor}"
    targets = (
        Target(each, version)
        for each in [_platform(name) for name in _separated(platforms)] or [_this_platform()]
        for version in versions or (platforms and each.usual_pythons) or [this_python]
    )
    return list(dict.fromkeys(targets))


def target_named(name: str) -> Target | None:
    """The target that has this `name`, if there is one."""
    candidates = (Target(each, name.rpartition("python")[2]) for each in PLATFORMS)
    return next((target for target in candidates if target.name == name), None)


def _separated(options: list[str]) -> list[str]:
    return ",".join(options).lower().replace(",", " ").split()


def _platform(name: str) -> Platform:
    for each in PLATFORMS:
        if each.name == OTHER_NAMES.get(name, name):
            return each
    choices = "".join(f"\n  {each.name:10} {each.description}" for each in PLATFORMS)
    raise UsageError(
        f"There is no platform '{name}'.",
        f"Give --platform one of:{choices}\n"
        "On Windows, use WSL. A 32-bit system lacks the wheels: install 64-bit Raspberry Pi OS.",
    )


def _this_platform() -> Platform:
    here = (sys.platform, platform.machine())
    found = (each for each in PLATFORMS if (each.system, each.machine) == here)
    return next(found, None) or _platform("-".join(here))


def _python(text: str) -> str:
    found = re.fullmatch(r"(?:python)?3\.(\d{1,2})(?:\.\d+)?", text)
    if not found or int(found[1]) < OLDEST_PYTHON:
        raise UsageError(
            f"--python takes a version from 3.{OLDEST_PYTHON} on, such as 3.13, not '{text}'.",
            "`python3 --version` on the machine tells you.",
        )
    return f"3.{int(found[1])}"
