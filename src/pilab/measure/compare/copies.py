"""Copies of a project's folder in which a command runs as it does in the folder itself."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.units import MEGABYTE

MOST_COPIED_BYTES = 5000 * MEGABYTE
COPIES = 3  # one for each version, and a spare in case a run writes to the real files
LEAST_FILE_COST = 50_000  # Making a file takes about as long as copying this many bytes.
# Compiled Python would be today's, in the old version too.
LEFT_OUT = (".git", "__pycache__")
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def stand_in(folder: Path, base: Path) -> Path:
    """An empty folder under `base`, among links to the real one's neighbours such as ../data."""
    place = base
    for parent, step in zip(reversed(folder.parents), folder.parts[1:], strict=True):
        (place / step).mkdir(parents=True)
        with suppress(PermissionError):
            for name in set(os.listdir(parent)) - {step, ".git"}:
                (place / name).symlink_to(parent / name)
        place /= step
    return place


def check_room(root: Path, scratch: Path) -> None:
    """Refuse a project whose copies would not fit, before anything is copied."""
    sizes = {child.name: _copied_bytes(child, scratch) for child in root.iterdir()}
    total, free = sum(sizes.values()), shutil.disk_usage(scratch).free
    if total <= min(MOST_COPIED_BYTES, free / COPIES):
        return
    fix = "Move large data out of the repository, and leave a symbolic link to it."
    if total > MOST_COPIED_BYTES:
        reason = f"the limit is {MOST_COPIED_BYTES / MEGABYTE:,.0f} MB"
    else:
        reason = f"{scratch.parent} has only {free / MEGABYTE:,.0f} MB free"
        fix += " Or set TMPDIR to a folder with more room."
    raise PilabError(
        f"Each version runs in a copy of {root}, which holds {total / MEGABYTE:,.0f} MB, "
        f"and {reason}. The largest part is {max(sizes, key=sizes.__getitem__)}.",
        fix,
    )


def links_out(root: Path, copy: Path) -> dict[Path, Path]:
    """Name each of the copy's links that leads out of the project, with the place it leads to."""
    entries = (Path(at, name) for at, folders, files in os.walk(copy) for name in folders + files)
    names = (link.relative_to(copy) for link in entries if link.is_symlink())
    places = {name: Path(os.path.realpath(root / name)) for name in names}
    return {name: real for name, real in places.items() if not real.is_relative_to(root)}


def copying_cost(path: Path, most: int) -> int:
    """Count the bytes that a copy takes, but stop past `most`: a data folder may be endless."""
    cost, waiting = 0, [path]
    while waiting and cost <= most:
        with suppress(OSError):
            path = waiting.pop()
            if not (path.name in LEFT_OUT or path.is_symlink() or _is_environment(path)):
                cost += max(path.stat().st_size, LEAST_FILE_COST)
                waiting += path.iterdir() if path.is_dir() else ()
    return cost


def _copied_bytes(path: Path, scratch: Path) -> int:
    with suppress(PermissionError, FileNotFoundError):
        if path.name in LEFT_OUT or path == scratch or path.is_symlink() or _is_environment(path):
            return 0
        if path.is_dir():
            return sum(_copied_bytes(child, scratch) for child in path.iterdir())
        return path.stat().st_size
    return 0


@dataclass(frozen=True)
class Copier:
    """Copies every file, since a command would write through a link. Environments are linked."""

    root: Path
    scratch: Path

    def copy(self, source: Path, target: Path) -> None:
        """Copy a file or a folder, but leave what is at `target` already."""
        merging = source.is_dir() and target.is_dir() and not target.is_symlink()
        if source.name in LEFT_OUT or source == self.scratch:
            return
        if os.path.lexists(target) and not merging:
            return
        if not target.parent.resolve().is_relative_to(self.scratch):
            return  # A link of the old version leads out of the copy.
        with suppress(PermissionError, FileNotFoundError):  # the command could not read it either
            target.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink() and not merging:
                target.symlink_to(source.readlink())
            elif merging or (source.is_dir() and not _is_environment(source)):
                target.mkdir(exist_ok=True)
                for child in source.iterdir():
                    self.copy(child, target / child.name)
            elif source.is_file():
                shutil.copy2(source, target)
            else:
                target.symlink_to(source)

    def turn_links_inward(self, copy: Path) -> None:
        """Make each link to another of the project's files lead to the copy's own."""
        for folder, folders, files in os.walk(copy):
            for link in filter(Path.is_symlink, (Path(folder, name) for name in folders + files)):
                real = Path(os.path.realpath(link))
                if real.is_relative_to(self.root) and not real.is_relative_to(self.scratch):
                    own = copy / real.relative_to(self.root)
                    if own != link:  # An environment is linked on purpose.
                        link.unlink()
                        link.symlink_to(own)


def _is_environment(folder: Path) -> bool:
    return any((folder / mark).exists() for mark in ENVIRONMENT_MARKS)
