"""How a process tells pilab that it could not write its record.

It leaves an empty file, which even a full disk has room for, with the error's number in its name.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pilab.inside.profile.records import ProcessRecord, process_file


class SaveGuard:
    """Keeps a failed write from disturbing the script, and marks it until a later one works."""

    def __init__(self, folder: Path, record: ProcessRecord) -> None:
        self.stem = process_file(folder, record.rank, "unsaved", record.worker)
        self.marker: Path | None = None

    @contextmanager
    def saving(self) -> Iterator[None]:
        try:
            yield
            if self.marker:
                self.marker.unlink(missing_ok=True)
                self.marker = None
        except OSError as error:
            if not self.marker:
                self._mark(error.errno or errno.EIO)

    def _mark(self, number: int) -> None:
        self.marker = Path(f"{self.stem}.{number}")
        try:
            self.marker.touch()
        except OSError:
            message = f"pilab cannot save the profile in {self.stem.parent}: {os.strerror(number)}."
            print(message, file=sys.stderr, flush=True)


def failure_to_save(folder: Path) -> OSError | None:
    """Return the error that kept some process from saving its latest record, if one did."""
    for marker in folder.glob("*.unsaved.*"):
        number = int(marker.suffix.removeprefix("."))
        return OSError(number, os.strerror(number), str(folder))
    return None
