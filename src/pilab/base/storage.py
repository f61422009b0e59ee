"""Files are written whole or not at all, and a user's own is never lost to an overwrite."""

import fcntl
import hashlib
import itertools
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pilab.base.errors import PilabError, UsageError


def require_folder(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file.", "Name a folder, new or existing.")


def write_whole(
    path: Path, content: bytes, *, private: bool = False, durable: bool = False
) -> None:
    """Replace a file of pilab's own in one step, so that a reader never sees half of it.

    Only its owner can read a `private` file. A `durable` one is on the disk when this returns.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex}")
    try:
        created = os.open(partial, os.O_WRONLY | os.O_CREAT, 0o600 if private else 0o666)
        with open(created, "wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        # The user has never heard of the partial file, and a full disk names no file at all.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


def replace_file(path: Path, content: bytes, keep_in: Path | None = None) -> Path | None:
    """Write to a place where a user's file may be. Returns the copy kept of that file.

    The copy goes into `keep_in`, or else beside the file. None is made if the bytes are equal.
    """
    target = path.resolve()  # A link stays a link, and the file behind it is replaced.
    if target.exists() and not target.is_file():
        raise UsageError(f"{path} is not an ordinary file.", "Name a file, new or existing.")
    if target.exists() and target.stat().st_size == len(content) and target.read_bytes() == content:
        return None
    target.parent.mkdir(parents=True, exist_ok=True)
    with claimed(target):  # Otherwise one of two commands at once could overwrite the other's.
        if not target.exists():
            write_whole(target, content)
            return None
        copy = keep_copy(path, keep_in or path.parent)
        write_whole(target, content, private=True)
        shutil.copymode(copy, target)
    return copy


def replace_page(path: Path, page: bytes, mark: bytes) -> Path | None:
    """As `replace_file`, but an earlier page of pilab's, which holds the `mark`, gets no copy."""
    if path.is_file() and mark in path.read_bytes():
        write_whole(path.resolve(), page)
        return None
    return replace_file(path, page)


def keep_copy(path: Path, folder: Path, named_after: Path | None = None) -> Path:
    """Copy a file or a folder into `folder` as NAME.1.EXT, or under the next free number."""
    copy = _claim_name(named_after or path, folder)
    try:
        if path.is_dir():
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(path, copy, symlinks=True, ignore=caches, dirs_exist_ok=True)
        else:
            shutil.copy2(path, copy)
    except BaseException:
        # Half a copy would pass for a whole one.
        if copy.is_dir():
            shutil.rmtree(copy, ignore_errors=True)
        else:
            copy.unlink()
        raise
    return copy


def keep_as_copy(file: Path, original: Path) -> Path:
    """Rename a file to the name that `keep_copy` would give a copy of `original`, beside it."""
    return file.replace(_claim_name(original, original.parent))


def _claim_name(path: Path, folder: Path) -> Path:
    """Create the copy empty, so that two commands at once never choose the same name."""
    folder.mkdir(parents=True, exist_ok=True)
    numbers = itertools.count(1)
    while True:
        copy = folder / f"{path.stem}.{next(numbers)}{path.suffix}"
        with suppress(FileExistsError):
            if path.is_dir():
                copy.mkdir()
            else:
                copy.touch(0o600, exist_ok=False)
            return copy


@contextmanager
def locked(path: Path, if_taken: PilabError | None = None) -> Iterator[None]:
    """Hold a lock on the file, which is made if need be, until the block or this process ends.

    If another process holds it, raise `if_taken`, or wait when there is none.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        _lock(file, if_taken)
        yield


@contextmanager
def claimed(path: Path, if_taken: PilabError | None = None) -> Iterator[None]:
    """As `locked`, for a user's file, which need not exist. No lock file stays behind."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    lock = folder / f".{path.name[:100]}.pilab-lock"
    while True:
        try:
            file = lock.open("ab")
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from error
        with file:
            _lock(file, if_taken)
            if not is_named(file, lock):
                continue  # Its last holder has removed it.
            try:
                yield
            finally:
                lock.unlink(missing_ok=True)
            return


def is_named(file: IO[bytes], path: Path) -> bool:
    """Whether the path still leads to this open file."""
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except FileNotFoundError:
        return False


def _lock(file: IO[bytes], if_taken: PilabError | None) -> None:
    with suppress(OSError):  # Some clusters' file systems have no locks.
        try:
            fcntl.flock(file, fcntl.LOCK_EX | (fcntl.LOCK_NB if if_taken else 0))
        except BlockingIOError as error:
            raise if_taken or error from None


def make_private_folder(folder: Path) -> None:
    """Close it to other users even if it is there: a zip file or a stick loses permissions."""
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.stat().st_mode & 0o077:
        with suppress(PermissionError):  # A stick's file system has none to set.
            folder.chmod(0o700)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
