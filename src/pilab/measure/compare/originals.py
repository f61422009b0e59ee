"""Keeps the user's real files when a command that runs in a copy writes to them after all."""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from pilab.base.storage import keep_as_copy, keep_copy
from pilab.measure.compare.checkout import Checkout
from pilab.measure.compare.set_aside import ASIDE

LOOK_SECONDS = 0.1


class Originals:
    """Saves any of the user's files that a run changes, from the copy of today's files."""

    def __init__(self, root: Path, copy: Path) -> None:
        self.notes: dict[Path, str] = {}
        self._kept: dict[Path, Path] = {}
        self._unchanged = []
        for spare in (Path(folder, name) for folder, _, names in os.walk(copy) for name in names):
            if not spare.is_symlink():
                file = root / str(spare.relative_to(copy)).removesuffix(ASIDE)
                self._unchanged.append((file, _state(file), spare, _state(spare)))

    def keep_changed(self) -> None:
        for file, state, spare, spare_state in self._unchanged:
            if file in self.notes or state is None or _state(file) == state:
                continue
            self.notes[file] = f"{file} changed while the command ran."
            if _state(spare) == spare_state:
                self._kept[file] = keep_copy(spare, file.parent, named_after=file)
                self.notes[file] += f" The earlier one is kept as {self._kept[file].name}."

    @contextmanager
    def kept_at_once(self) -> Iterator[None]:
        """Keep looking during an untimed run, since after `kill -9` it would be too late."""
        ended = threading.Event()

        def look() -> None:
            while not ended.wait(LOOK_SECONDS):
                self.keep_changed()
            self.keep_changed()

        with ThreadPoolExecutor(1) as pool:
            looking = pool.submit(look)
            try:
                yield
            finally:
                ended.set()
                looking.result()

    def put_back(self) -> None:
        for file, kept in self._kept.items():
            self.notes[file] = f"{file} changed while the command ran, and has been put back."
            if file.exists():
                self.notes[file] += f" The changed one is kept as {keep_as_copy(file, file).name}."
            kept.replace(file)


def _state(file: Path) -> tuple[int, int, int] | None:
    with suppress(OSError):
        found = file.stat()
        return found.st_ino, found.st_size, found.st_mtime_ns
    return None


@contextmanager
def keeping_originals(today: Checkout, notes: list[str]) -> Iterator[Originals]:
    """Keep the earlier version of each real file that changes in the block, and tell `notes`."""
    originals = Originals(today.root, today.copy)
    try:
        yield originals
    finally:
        originals.keep_changed()
        notes += originals.notes.values()
