"""Keeps the user's real files when a command that runs in a copy writes to them after all.

A spare copy of them is made first, which no run knows of. It goes only once every changed file has
its earlier version beside it. If pilab is killed, this module runs as a program and sees to that.
"""

import itertools
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pilab.base.processes import GRACE_SECONDS, watchdog
from pilab.base.storage import keep_as_copy, keep_copy
from pilab.base.units import MEGABYTE
from pilab.measure.compare.checkout import Checkout
from pilab.measure.compare.copies import Copier, copying_cost, links_out
from pilab.measure.compare.file_gaps import first_other_byte

MOST_LINKED_BYTES = 500 * MEGABYTE
_RUN_IF_KILLED = f"""
read until_closed
sleep {GRACE_SECONDS + 1}  # The command is ended first.
exec "$@"
"""


class Originals:
    """The spare copy, in `folder`, of the files of the repository at `root`."""

    def __init__(self, root: Path, folder: Path) -> None:
        self.root, self.folder = root, folder
        # The copy has the second name only while it is whole.
        self._partial, self.spares = folder / "partial", folder / "files"
        self.notes: list[str] = []

    def copy_from(self, untouched: Path) -> None:
        shutil.copytree(untouched, self._partial, symlinks=True)
        self._copy_behind_links(links_out(self.root, untouched))
        self._partial.rename(self.spares)

    def _copy_behind_links(self, links: dict[Path, Path]) -> None:
        """Both versions write through a link such as `results`, so the old one may write last."""
        room = min(MOST_LINKED_BYTES, shutil.disk_usage(self.folder).free // 2)
        writable = {name: real for name, real in links.items() if os.access(real, os.W_OK)}
        costs = {name: copying_cost(real, room) for name, real in writable.items()}
        for name in sorted(filter(costs.get, costs), key=costs.__getitem__):
            holds_us = any(each.is_relative_to(links[name]) for each in (self.root, self.folder))
            if holds_us or costs[name] > room:
                self.notes.append(
                    f"{self.root / name} leads to too much to keep a spare of. "
                    "If the command writes there, it has changed your real files."
                )
                continue
            room -= costs[name]
            (self._partial / name).unlink()
            Copier(self.root, self.folder).copy(links[name], self._partial / name)

    def _changed(self) -> list[tuple[Path, Path]]:
        """Return each real file that differs from its spare, with that spare."""
        spares = (Path(at, name) for at, _, names in os.walk(self.spares) for name in names)
        pairs = ((self.root / spare.relative_to(self.spares), spare) for spare in spares)
        return [pair for pair in pairs if not (pair[1].is_symlink() or _are_alike(*pair))]

    def put_back(self) -> None:
        for file, spare in self._changed():
            if not file.resolve().is_relative_to(self.root):
                continue  # Another job may be writing there.
            earlier = keep_copy(spare, file.parent, named_after=file)
            note = f"{file} changed while the command ran, and has been put back."
            if file.exists():
                note += f" The changed one is kept as {keep_as_copy(file, file).name}."
            earlier.replace(file)
            self.notes.append(note)

    def keep_changed_and_leave(self) -> None:
        """Put the earlier version beside each file that has changed, and remove the spares.

        Ctrl-C waits for this, since the files would otherwise be left in a temporary folder.
        """
        try:
            for file, spare in self._changed():
                kept = _copy_beside(file, spare).name
                note = f"{file} changed while the command ran. The earlier one is kept as {kept}."
                if note not in self.notes:
                    self.notes.append(note)
            with suppress(FileNotFoundError):
                self.spares.rename(self._partial)
            shutil.rmtree(self.folder, ignore_errors=True)
        except KeyboardInterrupt:
            self.keep_changed_and_leave()
            raise


def _copy_beside(file: Path, spare: Path) -> Path:
    """Make a numbered copy of the spare, unless --same-file or another comparison has made one."""
    numbered = (file.with_name(f"{file.stem}.{n}{file.suffix}") for n in itertools.count(1))
    copies = itertools.takewhile(Path.exists, numbered)
    alike = next((copy for copy in copies if _are_alike(copy, spare)), None)
    return alike or keep_copy(spare, file.parent, named_after=file)


def _are_alike(file: Path, spare: Path) -> bool:
    with suppress(OSError):
        return file.is_file() and first_other_byte(file, spare) is None
    return False


@contextmanager
def keeping_originals(today: Checkout, notes: list[str]) -> Iterator[Originals]:
    """Keep the earlier version of each real file that changes in the block, and tell `notes`.

    Nothing may have run in today's copy yet.
    """
    originals = Originals(today.root, Path(tempfile.mkdtemp(prefix="pilab-originals-")).resolve())
    as_program = [sys.executable, "-P", "-m", __name__, str(today.root), str(originals.folder)]
    with watchdog(_RUN_IF_KILLED, *as_program):
        try:
            originals.copy_from(today.copy)
            yield originals
        finally:
            try:
                originals.keep_changed_and_leave()
            finally:
                notes += originals.notes
                if originals.spares.exists():
                    notes.append(f"Your files as they were before are in {originals.spares}.")


if __name__ == "__main__":
    Originals(*map(Path, sys.argv[1:])).keep_changed_and_leave()
