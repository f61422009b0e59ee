"""Copies the source that a process loads into the profile, where no edit can move a line."""

import zlib
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from pilab.inside.private.cpython import before_loading_source
from pilab.inside.profile.records import SOURCES_FOLDER, Job, store


def keep_sources_as_loaded(job: Job, folder: Path) -> None:
    """Copy the script now, and from now on each of the user's modules as it is imported."""
    if job.kind != "notebook":
        keep_source(str(job.path), folder)

    def keep_if_own(path: str) -> None:
        # An installed package can have hundreds of files. Those that matter are copied afterwards.
        if "site-packages" not in path and job.owns(path):
            keep_source(path, folder)

    before_loading_source(keep_if_own)


def keep_source(file: str, folder: Path, text: str | None = None) -> None:
    """Copy a file, or the text that stands for it. Each different text gets one copy."""
    # If this fails, the report says that the source is missing.
    with suppress(OSError, SyntaxError, UnicodeError):
        text = decode_source(Path(file).read_bytes()) if text is None else text
        checksums = f"{zlib.crc32(file.encode()):08x}-{zlib.crc32(text.encode()):08x}"
        copy = folder / SOURCES_FOLDER / f"{checksums}.json"
        if not copy.exists():
            store(copy, "source", {"file": file, "text": text})
