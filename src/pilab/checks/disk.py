"""Tells a full disk from a wrong answer, since either can make a check fail."""

import errno
import tempfile

from pilab.base.processes import require_room

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
DISK_IS_FULL = "The disk that holds temporary files is full, so your answer could not be checked."
MAKE_ROOM = "Free some space, or set TMPDIR to a folder on another disk. Then check again."


def is_no_room(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in NO_ROOM


def disk_is_full() -> bool:
    """Whether there is no room for temporary files now. Ask before any are deleted."""
    try:
        with tempfile.TemporaryFile() as file:
            require_room(file)
    except OSError as error:
        return is_no_room(error)
    return False
