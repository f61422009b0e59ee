"""Keeps a user's file safe while the runs of a comparison write one of the same name."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pilab.base.errors import PilabError
from pilab.base.storage import claimed, is_named, keep_as_copy
from pilab.measure.compare.file_gaps import first_other_byte

ASIDE = ".before-pilab"


@contextmanager
def set_aside(file: Path, notes: list[str]) -> Iterator[None]:
    """Rename the file for the length of the block, and let no other comparison use its name.

    It comes back if the block fails or leaves the same bytes. Otherwise it is kept under a
    number, and a line in `notes` says so.
    """
    busy = PilabError(
        f"Another pilab compare is using {_briefly(file)}.",
        "Wait for it to end, or make this one write another file.",
    )
    aside = file.with_name(file.name + ASIDE)
    with claimed(file, busy):
        if aside.exists():
            notes.append(_recover(aside, file))
        if not file.exists():
            yield
            return
        with file.open("rb") as original:
            try:
                file.rename(aside)
                yield
            except BaseException:
                _rewrite_if_removed(aside, original)
                aside.replace(file)
                raise
            _rewrite_if_removed(aside, original)
        if not file.exists() or first_other_byte(aside, file) is None:
            aside.replace(file)
        else:
            kept = keep_as_copy(aside, file)
            notes.append(f"The earlier {_briefly(file)} is kept as {_briefly(kept)}.")


def _recover(aside: Path, file: Path) -> str:
    """Deal with what a killed comparison left. A file that is there now may be newer work."""
    place = keep_as_copy(aside, file) if file.exists() else aside.rename(file)
    return f"An earlier comparison was killed. The {_briefly(file)} that you had before it " + (
        "has been put back." if place == file else f"is kept as {_briefly(place)}."
    )


def _rewrite_if_removed(aside: Path, original: IO[bytes]) -> None:
    """A command may empty the whole folder, but a file that is still open can be read."""
    if not is_named(original, aside):
        aside.parent.mkdir(parents=True, exist_ok=True)
        with aside.open("wb") as again:
            aside.chmod(os.fstat(original.fileno()).st_mode)
            shutil.copyfileobj(original, again)


def _briefly(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
