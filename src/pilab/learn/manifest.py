"""A workspace's record of which pilab made it, and of each file as pilab wrote it."""

import hashlib
import importlib.metadata
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from pilab.base.errors import DamagedRecord, NewerRecord
from pilab.base.records import Format
from pilab.base.storage import digest
from pilab.course.notebook_file import as_typed

STATE = ".pilab"
MANIFEST = f"{STATE}/workspace.json"
MEMBERSHIP_FILE = f"{STATE}/class.json"
KEPT = "work/kept"  # A learner's file is copied here before pilab replaces it.


@dataclass
class Manifest:
    """Each table gives the digests of files, by their paths within the workspace."""

    made_by: str = ""  # This is pilab's version, or empty if that is not known.
    files: dict[str, str] = field(default_factory=dict)
    arriving: dict[str, str] | None = None  # An update that has not finished is writing these.


# The releases that recorded no `made_by` refuse version 2, so they cannot downgrade a workspace.
MANIFEST_FORMAT = Format("workspace", Manifest, upgrades=[lambda fields: fields])


@cache
def pilab_version() -> str:
    return importlib.metadata.version("pilab")


def manifest_of(workspace: Path) -> Manifest:
    """The workspace's manifest. If that is missing or damaged, no file counts as pilab's."""
    try:
        manifest = MANIFEST_FORMAT.read(workspace / MANIFEST)
    except (FileNotFoundError, DamagedRecord):
        return Manifest()
    for name, expected in (manifest.arriving or {}).items():
        if digest_of(workspace / name) == expected:
            manifest.files[name] = expected
    return manifest


def refuse_newer(workspace: Path, manifest: Manifest) -> None:
    if _release_of(manifest.made_by) > _release_of(pilab_version()):
        raise NewerRecord(
            f"{workspace} was made by pilab {manifest.made_by}, and this is the older "
            f"{pilab_version()}, so its files are left as they are.",
            "Upgrade pilab, or make another workspace with `pilab init DIR`.",
        )


def _release_of(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def is_out_of_step(workspace: Path) -> bool:
    """Whether another version of pilab made the workspace, or an update stopped half way."""
    if not (workspace / MANIFEST).exists():
        return False  # A folder that pilab did not fill changes only by `pilab init`.
    try:
        manifest = manifest_of(workspace)
    except NewerRecord:
        return True
    return manifest.made_by != pilab_version() or manifest.arriving is not None


def digest_of(path: Path) -> str | None:
    """The digest of a file, or None if it is none. What Jupyter saves by itself does not count."""
    if not path.is_file():
        return None
    if path.suffix == ".ipynb":
        return digest(as_typed(path.read_bytes()))
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_as_shipped(workspace: Path, path: Path) -> bool:
    """Whether the file is as `pilab init` wrote it, even if that was an older pilab."""
    written = manifest_of(workspace).files.get(str(path.relative_to(workspace)))
    return written is not None and written == digest_of(path)
