"""Holds every run to the file that the first one wrote."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import scratch_folder
from pilab.measure.compare.file_gaps import NoNumbers, first_other_byte, unpack, widest_gap
from pilab.measure.compare.set_aside import set_aside
from pilab.measure.compare.tolerance import ResultsDiffer, Tolerance, advice_on


class WrittenFile:
    """Where a run's file really lies. That is settled once, since a run could move a link."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_file():
            fix = "Give --same-file once for each file to compare."
            raise UsageError(f"{path} is not a file.", fix)
        self.real = Path(os.path.realpath(path))
        self._name = path.parent.resolve() / path.name
        self._link = path.readlink() if path.is_symlink() else None

    def remove(self) -> None:
        if self.real.parent.resolve() != self.real.parent:
            raise PilabError(
                f"A run turned {self.real.parent} into a link, and pilab removes nothing there.",
                "Give --same-file the place that the link leads to.",
            )
        self.real.unlink(missing_ok=True)

    def restore_link(self) -> None:
        """If a run has replaced the user's link, put its file behind the link again."""
        if not self._link or (self._name.is_symlink() and self._name.readlink() == self._link):
            return
        if self._name.is_file() and not self._name.is_symlink():
            shutil.move(self._name, self.real)
        self._name.unlink(missing_ok=True)
        self._name.parent.mkdir(parents=True, exist_ok=True)
        self._name.symlink_to(self._link)


class SameFile:
    """Requires every run, in any of the folders, to write this file anew and the same."""

    def __init__(
        self, path: Path, folders: Sequence[Path], scratch: Path, tolerance: Tolerance | None
    ) -> None:
        self.path, self.scratch, self.tolerance = path, scratch, tolerance
        self.places = {folder: WrittenFile(folder / path) for folder in folders}
        self.firsts: dict[str, Path] = {}  # This holds a copy of each command's first file.
        self.packed = False
        scratch.mkdir()

    def clear(self, folder: Path) -> None:
        """Remove what an earlier run wrote, so that it cannot pass for the next one's."""
        self.places[folder].remove()

    def check(self, name: str, folder: Path) -> None:
        self.places[folder].restore_link()
        written = self.places[folder].real
        if not written.is_file():
            raise PilabError(
                f"{name} did not write {self.path}, so the times are not compared.",
                "Make both commands write the very file that --same-file names.",
            )
        # gzip stores the time of day, so only what it has packed can be the same.
        if unpack(written, self.scratch / "unpacked"):
            written, self.packed = self.scratch / "unpacked", True
        if name not in self.firsts:
            self.firsts[name] = shutil.copyfile(written, self.scratch / str(len(self.firsts)))
        source, first = next(iter(self.firsts.items()))
        if not (difference := self._difference(first, written)):
            return
        if own := self._difference(self.firsts[name], written):
            where, advice = own
            raise PilabError(
                f"{name} differs from itself: two of its runs wrote different results in "
                f"{self.path}, so the times are not compared.",
                advice or "Give it a fixed random seed, and keep dates and times out of the file.",
                details=f"  {name} against {name} later: {where}",
            )
        where, advice = difference
        raise ResultsDiffer(
            f"The results in {self.path} differ, so the times are not compared.",
            advice or "Fix that first.",
            details=f"  {source} against {name}: {where}",
        )

    def _difference(self, first: Path, other: Path) -> tuple[str, str | None] | None:
        """Say where two files differ, with any advice on a tolerance."""
        if (byte := first_other_byte(first, other)) is None:
            return None
        in_bytes = f"byte {byte + 1:,} is the first that differs"
        try:
            gap = widest_gap(first, other, self.tolerance or Tolerance())
        except NoNumbers:
            limit = "A tolerance applies only to .npy, .npz and UTF-8 text: write one of those."
            return in_bytes, limit if self.tolerance else None
        if self.tolerance and not gap:
            return None
        return gap.where if gap else in_bytes, advice_on(gap, self.tolerance)


@contextmanager
def same_files(
    paths: Sequence[Path],
    folders: Sequence[Path],
    tolerance: Tolerance | None,
    notes: list[str],
    copies: Sequence[Path] = (),
) -> Iterator[list[SameFile]]:
    """Set aside each file that the runs will replace.

    `notes` is told of those that are kept, unless they lie in one of the scratch `copies`.
    """
    with ExitStack() as stack:
        scratch = stack.enter_context(scratch_folder())
        files = [
            SameFile(path, folders, scratch / str(number), tolerance)
            for number, path in enumerate(paths)
        ]
        places = [place for file in files for place in file.places.values()]
        for real in dict.fromkeys(place.real for place in places):
            is_copy = any(map(real.is_relative_to, copies))
            stack.enter_context(set_aside(real, [] if is_copy else notes))
        for place in places:
            stack.callback(place.restore_link)
        yield files
