"""Words the errors of the operating system, such as a full disk, for every command."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress

from pilab.base.errors import PilabError
from pilab.base.units import MEGABYTE

FREE_SPACE = "Free some space, and run it again."
MOVE_TEMPORARY_FILES = "Or set TMPDIR to a folder with more room."


def explained(error: OSError) -> PilabError:
    if isinstance(error, shutil.Error) and isinstance(error.args[0], list):
        source, target, reason = error.args[0][0]  # It lists every file that was not copied.
        fix = FREE_SPACE if os.strerror(errno.ENOSPC) in reason else ""
        return PilabError(f"Cannot copy {source} to {target}: {reason}.", fix)
    if not (temporary := _temporary_folder()):
        return PilabError(
            "No temporary file can be written: the disk is full, or read-only.",
            f"{FREE_SPACE} {MOVE_TEMPORARY_FILES}",
        )
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _full_disk(error, temporary)
    cause = f"{error.filename}: {error.strerror}." if error.filename else f"{error}."
    if error.errno in (errno.EROFS, errno.EACCES):
        return PilabError(cause, "Choose a place that you may read and write.")
    return PilabError(cause)


def _full_disk(error: OSError, temporary: str) -> PilabError:
    full = "the disk is full" if error.errno == errno.ENOSPC else "your share of the disk is full"
    if path := error.filename2 or error.filename:  # A failed copy names its source first.
        is_temporary = str(path).startswith(temporary)
        fix = f"{FREE_SPACE} {MOVE_TEMPORARY_FILES}" if is_temporary else FREE_SPACE
        return PilabError(f"Cannot write {path}: {full} ({error.strerror}).", fix)
    room = []
    for name, folder in [("This folder", "."), (f"{temporary} (TMPDIR)", temporary)]:
        with suppress(OSError):
            room.append(f"  {name} has {shutil.disk_usage(folder).free / MEGABYTE:,.0f} MB free.")
    cause = f"Cannot write a file or the output: {full} ({error.strerror})."
    return PilabError(cause, FREE_SPACE, details="\n".join(room))


def _temporary_folder() -> str | None:
    try:
        return tempfile.gettempdir()
    except FileNotFoundError:
        return None
