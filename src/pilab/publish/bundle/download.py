"""Fetches the wheels that another machine needs, and proves that none is missing."""

import email
import errno
import json
import os
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name, parse_wheel_filename

from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.base.text import last_lines
from pilab.publish.bundle.targets import Target

DOWNLOAD_SECONDS = 3600
PIP_FOR_TARGET = Path(__file__).with_name("pip_for_target.py")
_UNRESOLVED = ("No matching distribution", "ResolutionImpossible", "requires a different Python")


class NoWheels(PilabError):
    """pip found no set of wheels for the target."""


@dataclass(frozen=True)
class WheelSet:
    target: Target
    wheels: list[Path]
    left_out: list[str]  # These extras have no wheels for the target.


def download(wheel: Path, extras: Sequence[str], target: Target, scratch: Path) -> WheelSet:
    """Gather the wheel, all that it needs, pip, and each extra that has wheels for the target."""
    try:
        # pip suits every target, so this fails only where nothing can be downloaded.
        installer = _pip_download("pip", target, scratch)
    except NoWheels as error:
        raise PilabError(
            "pip cannot reach its package index.",
            "A bundle is made while online: check the connection, and any proxy or mirror.",
            details=error.details,
        ) from error

    def fetch(chosen: Sequence[str]) -> list[Path]:
        suffix = f"[{','.join(chosen)}]" if chosen else ""
        wheels = _pip_download(f"{wheel}{suffix}", target, scratch)
        if missing := unmet(wheel.name.partition("-")[0] + suffix, wheels, target):
            raise PilabError(
                f"pip left out {', '.join(missing)}, which {target} needs.",
                "Make the bundle on a machine of that kind.",
            )
        return sorted({path.name: path for path in installer + wheels}.values(), key=_by_name)

    try:
        return WheelSet(target, fetch(extras), [])
    except NoWheels:
        wheels = fetch([])
    kept: list[str] = []
    for extra in extras:
        try:
            wheels = fetch([*kept, extra])
        except NoWheels:
            continue
        kept.append(extra)
    return WheelSet(target, wheels, [extra for extra in extras if extra not in kept])


def _by_name(wheel: Path) -> str:
    return wheel.name.lower()


def _pip_download(requirement: str, target: Target, scratch: Path) -> list[Path]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    finished = run(
        [
            *(sys.executable, "-P", PIP_FOR_TARGET, json.dumps(target.markers)),
            *("download", "--quiet", "--disable-pip-version-check", "--no-input"),
            *("--only-binary=:all:", "--implementation=cp", f"--python-version={target.python}"),
            *(f"--platform={tag}" for tag in target.platform.tags),
            *("--dest", folder, requirement),
        ],
        timeout=DOWNLOAD_SECONDS,
    )
    if finished.ok:
        return list(folder.glob("*.whl"))
    said = last_lines(finished.stderr, count=4)
    if finished.timed_out:
        raise PilabError(
            f"The download for {target} took over an hour.", "Try a faster connection."
        )
    if "No module named 'pip'" in said:
        raise PilabError("This Python has no pip.", f"Add it with: {sys.executable} -m ensurepip")
    if any(os.strerror(number) in finished.stderr for number in (errno.ENOSPC, errno.EDQUOT)):
        raise PilabError(
            f"The disk is full. pip downloads into {scratch.parent} and into its own cache.",
            "Free some space, or set TMPDIR to a folder on another disk.",
        )
    if any(sign in finished.stderr for sign in _UNRESOLVED):
        raise NoWheels(
            f"A package that pilab needs has no wheel for {target}.",
            "If that Python is very new, choose an earlier one with --python.",
            details=said,
        )
    raise PilabError(f"pip could not download the wheels for {target}.", "Try again.", details=said)


def unmet(requirement: str, wheels: Sequence[Path], target: Target) -> list[str]:
    """What the requirement needs on the target, however indirectly, that the wheels lack."""
    by_name = {parse_wheel_filename(wheel.name)[0]: wheel for wheel in wheels}
    waiting, seen, missing = [Requirement(requirement)], set(), []
    while waiting:
        wanted = waiting.pop()
        if wanted in seen:
            continue
        seen.add(wanted)
        wheel = by_name.get(canonicalize_name(wanted.name))
        if wheel is None or not wanted.specifier.contains(
            parse_wheel_filename(wheel.name)[1], prereleases=True
        ):
            missing.append(f"{wanted.name}{wanted.specifier}")
            continue
        situations = [{**target.markers, "extra": extra} for extra in ("", *wanted.extras)]
        waiting += [
            need
            for need in _requirements_of(wheel)
            if need.marker is None or any(map(need.marker.evaluate, situations))
        ]
    return sorted(missing)


def _requirements_of(wheel: Path) -> list[Requirement]:
    with zipfile.ZipFile(wheel) as archive:
        names = (name for name in archive.namelist() if name.endswith(".dist-info/METADATA"))
        metadata = email.message_from_bytes(archive.read(min(names, key=len)))
    return [Requirement(line) for line in metadata.get_all("Requires-Dist", [])]
