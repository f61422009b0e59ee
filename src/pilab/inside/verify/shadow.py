"""Keeps a repeated run away from the user's files: what it writes goes to a folder of pilab's.

Where that cannot be done, the repeat is given up before anything has happened.
"""

import builtins
import functools
import importlib.machinery
import io
import os
import re
import shutil
import stat
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler
from pilab.inside.verify.sites import caller_of_ctypes, is_users

FILES = "files"  # the folder in which a path such as /home/pi/out.txt is files/home/pi/out.txt
_STREAMS = (os.devnull, "/dev/stdout", "/dev/stderr")
_WRITES = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# The compiled parts of these packages write files only through Python's own `open`.
_HARMLESS = re.compile(
    "numpy|scipy|mpi4py|matplotlib|PIL|kiwisolver|contourpy|fontTools|numba|llvmlite|pandas"
    "|line_profiler|psutil|yaml|charset_normalizer"
)
_WRITE_UNSEEN = ("_sqlite3", "_dbm", "_gdbm", "_multiprocessing")
# These patterns match the names of Python's audit events.
_CHANGE_A_PATH = re.compile(
    r"os\.(chmod|chown|(sym)?link|truncate|utime|rmdir|remove|rename|mkdir|(set|remove)xattr)"
    "|shutil.rmtree"
)
_REACH_OUT = {
    "starts another program": re.compile(r"subprocess.Popen|os\.(system|exec|(posix_)?spawn)"),
    "uses the network": re.compile(r"socket\.(connect|sendto)"),
}


class Shadow:
    """Redirects `open` and its like. As a listener, it refuses MPI's own ways to write."""

    def __init__(self, folder: str, give_up: Callable[[str], NoReturn]) -> None:
        self._folder, self._give_up = os.path.realpath(folder) + os.sep, give_up
        self._files = self._folder + FILES
        self._open, self._open_descriptor = io.open, os.open
        self._mkdir, self._remove, self._replace = os.mkdir, os.remove, os.replace
        self._getcwd = os.getcwd
        sys.dont_write_bytecode = True
        tempfile.tempdir = tempfile.mkdtemp(dir=folder)
        vars(builtins)["open"] = vars(io)["open"] = self.open
        vars(os).update(open=self.open_descriptor, mkdir=self.mkdir, getcwd=self.getcwd)
        vars(os).update(remove=self.remove, unlink=self.remove, rename=self.move, replace=self.move)
        for name in ("chdir", "stat", "listdir", "scandir"):
            vars(os)[name] = functools.partial(self._look, getattr(os, name))
        sys.addaudithook(self._audit)

    def _is_free(self, path: Any) -> bool:
        """Say whether the program may do as it likes with a path or a descriptor."""
        if isinstance(path, int) or (name := os.fsdecode(path)) in _STREAMS:
            return True
        # An audit event does not say which folder a relative path starts from.
        return os.path.isabs(name) and os.path.realpath(name).startswith(self._folder)

    def _as_seen(self, path: str) -> str:
        """Return the program's own name for a stand-in."""
        return path.removeprefix(self._files) if path.startswith(self._files + os.sep) else path

    def _stand_in(self, path: Any, writes: bool, keeps: bool = False) -> Any:
        """Return the path to use. A file that is written and `keeps` its content is copied."""
        if not isinstance(path, str | bytes | os.PathLike) or os.fsdecode(path) in ("", *_STREAMS):
            return path
        real = self._as_seen(os.path.realpath(os.path.abspath(os.fsdecode(path))))
        if real.startswith(self._folder):
            return real
        copy = self._files + real
        if writes and not os.path.lexists(copy):
            self._make_folders(os.path.dirname(copy))
            if keeps and os.path.isfile(real):
                with self._open(real, "rb") as old, self._open(copy, "wb") as new:
                    shutil.copyfileobj(old, new)
        with suppress(OSError):
            # A folder of the user's has files that its stand-in lacks.
            if writes or not (stat.S_ISDIR(os.lstat(copy).st_mode) and os.path.lexists(real)):
                return copy
        is_lost = self._getcwd().startswith(self._files) or os.fsdecode(path).startswith(
            self._files
        )
        return real if is_lost else path

    def _make_folders(self, copy: str) -> None:
        if not os.path.lexists(copy):
            self._make_folders(os.path.dirname(copy))
            with suppress(FileExistsError):  # Another rank was quicker.
                self._mkdir(copy)

    def _look(self, function: Callable[..., Any], path: Any = os.curdir, **kwargs: Any) -> Any:
        """Call a function that changes no file, so that it finds what the repeat has made."""
        is_plain = kwargs.get("dir_fd") is None and kwargs.get("follow_symlinks", True)
        return function(self._stand_in(path, False) if is_plain else path, **kwargs)

    def getcwd(self) -> str:
        return self._as_seen(self._getcwd())

    def open(self, file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
        if not kwargs.get("opener"):  # An opener goes through `os.open`.
            file = self._stand_in(file, bool(set(mode) & set("wax+")), keeps="r" in mode)
        return self._open(file, mode, *args, **kwargs)

    def open_descriptor(self, path: Any, flags: int, *args: Any, **kwargs: Any) -> int:
        if kwargs.get("dir_fd") is None:
            keeps = not flags & (os.O_TRUNC | os.O_EXCL | os.O_APPEND)
            path = self._stand_in(path, bool(flags & _WRITES), keeps)
        return self._open_descriptor(path, flags, *args, **kwargs)

    def mkdir(self, path: Any, *args: Any, **kwargs: Any) -> None:
        if kwargs.get("dir_fd") is None:
            path = self._stand_in(path, True)
        self._mkdir(path, *args, **kwargs)

    def remove(self, path: Any, **kwargs: Any) -> None:
        if kwargs.get("dir_fd") is not None or self._is_free(path := self._stand_in(path, False)):
            self._remove(path, **kwargs)

    def move(self, source: Any, target: Any, **kwargs: Any) -> None:
        self._replace(self._stand_in(source, True, True), self._stand_in(target, True), **kwargs)

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and details[2] & _WRITES and not self._is_free(details[0]):
            self._give_up(f"writes {os.fsdecode(details[0])} in a way that pilab cannot redirect")
        elif _CHANGE_A_PATH.fullmatch(event):
            paths = [each for each in details[:2] if isinstance(each, str | bytes | os.PathLike)]
            if not all(map(self._is_free, paths)):
                self._give_up(f"calls {event}")
        elif event == "import" and str(details[1]).endswith(
            tuple(importlib.machinery.EXTENSION_SUFFIXES)
        ):
            self._check_compiled(details[0].partition(".")[0])
        elif event == "import" and details[0] in _WRITE_UNSEEN:
            self._check_compiled(details[0])
        elif event == "ctypes.dlopen" and is_users(
            caller_of_ctypes(sys._getframe(1)).f_code.co_filename
        ):
            self._give_up("loads a C library, which could write files")
        for what, events in _REACH_OUT.items():
            if events.fullmatch(event):
                self._give_up(what)

    def _check_compiled(self, package: str) -> None:
        is_standard = package in sys.stdlib_module_names and package not in _WRITE_UNSEEN
        if not (is_standard or _HARMLESS.fullmatch(package)):
            self._give_up(
                f"uses {package.lstrip('_')}, which could write files that pilab cannot redirect"
            )

    def handler(self, method: Method, proceed: Handler) -> Handler:
        def refuse(call: Call) -> Any:
            if call["amode"] != sys.modules["mpi4py.MPI"].MODE_RDONLY:
                self._give_up(f"calls MPI's {method.name}")
            return proceed(call)

        return refuse if method.name in ("Open", "Spawn", "Spawn_multiple", "Connect") else proceed
