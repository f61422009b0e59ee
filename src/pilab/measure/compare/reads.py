"""Notices which of some files are read, whichever process reads them and by whichever path."""

import ctypes
import os
import struct
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pilab.base.errors import PilabError

# These are from inotify(7): a file that was opened only for reading has been closed; report
# that once. An event for a watched file has no name after its four numbers.
_IN_CLOSE_NOWRITE, _IN_ONESHOT = 0x10, 0x80000000
_EVENT = struct.Struct("iIII")


@contextmanager
def watching(theirs: Collection[Path], ours: Collection[Path]) -> Iterator[set[Path]]:
    """Give a set that, after the block, holds those of the files that were read during it.

    Linux reports each read on this machine. Access times serve on other systems, and show reads
    by other hosts. They must be set back first, which on Linux is done only to files of `ours`.
    """
    read: set[Path] = set()
    if sys.platform == "linux":
        with _by_access_time(ours, read), _by_inotify([*theirs, *ours], read):
            yield read
    else:
        with _by_access_time([*theirs, *ours], read):
            yield read


@contextmanager
def _by_access_time(files: Collection[Path], read: set[Path]) -> Iterator[None]:
    set_back = {}
    for file in files:
        with suppress(OSError):
            # Most systems note a read only if the last one was before the last change.
            changed = file.stat().st_mtime_ns
            os.utime(file, ns=(changed - 60 * 10**9, changed))
            set_back[file] = file.stat().st_atime_ns
    yield
    for file, accessed in set_back.items():
        with suppress(OSError):
            if file.stat().st_atime_ns != accessed:
                read.add(file)


@contextmanager
def _by_inotify(files: Collection[Path], read: set[Path]) -> Iterator[None]:
    libc = ctypes.CDLL(None, use_errno=True)
    with open(_checked(libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)), "rb", 0) as events:
        mask = ctypes.c_uint32(_IN_CLOSE_NOWRITE | _IN_ONESHOT)
        watched = {
            _checked(libc.inotify_add_watch(events.fileno(), bytes(file), mask)): file
            for file in files
            if os.access(file, os.R_OK)
        }
        yield
        while batch := events.read(1024 * _EVENT.size):
            for watch, happened, _, _ in _EVENT.iter_unpack(batch):
                if happened & _IN_CLOSE_NOWRITE:
                    read.add(watched[watch])


def _checked(result: int) -> int:
    if result < 0:
        raise PilabError(
            "Linux will not watch any more files, so pilab cannot see which version runs.",
            "Close an editor, name a nearer revision, or raise the fs.inotify limits with sysctl.",
        )
    return result
