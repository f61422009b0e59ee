"""Keeps a repeated run away from the user's files: what it writes goes to a folder of pilab's.

Where that cannot be done, the repeat is given up before anything has happened.
"""

import builtins
import importlib.machinery
import io
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from typing import Any, NoReturn

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler
from pilab.inside.verify.sites import is_users

FILES = "files"  # the folder in which a path such as /home/pi/out.txt is files/home/pi/out.txt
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
        self._open, self._open_descriptor = io.open, os.open
        self._mkdir, self._remove, self._replace = os.mkdir, os.remove, os.replace
        sys.dont_write_bytecode = True
        tempfile.tempdir = tempfile.mkdtemp(dir=folder)
        vars(builtins)["open"] = vars(io)["open"] = self.open
        vars(os).update(open=self.open_descriptor, mkdir=self.mkdir)
        vars(os).update(remove=self.remove, unlink=self.remove, rename=self.move, replace=self.move)
        sys.addaudithook(self._audit)

    def _is_free(self, path: Any) -> bool:
        """Say whether the program may do as it likes with a path or a descriptor."""
        if isinstance(path, int):
            return True
        name = os.fsdecode(path)
        harmless = name in (os.devnull, "/dev/stdout", "/dev/stderr")
        return harmless or os.path.realpath(name).startswith(self._folder)

    def _stand_in(self, path: Any, writes: bool, keeps: bool = False) -> Any:
        """Return the path to use. A file that is written and `keeps` its content is copied."""
        if not isinstance(path, str | bytes | os.PathLike) or self._is_free(path):
            return path
        real = os.path.realpath(os.fsdecode(path))
        copy = self._folder + FILES + real
        if writes and not os.path.exists(copy):
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            if keeps and os.path.isfile(real):
                with self._open(real, "rb") as old, self._open(copy, "wb") as new:
                    shutil.copyfileobj(old, new)
        return copy if writes or os.path.isfile(copy) else path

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
        if self._is_free(path):  # Any other is made when a file in it is written.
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
        elif event == "ctypes.dlopen" and _is_called_by_the_user():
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


def _is_called_by_the_user() -> bool:
    frame = sys._getframe(2)
    while frame.f_back and "ctypes" in frame.f_globals.get("__name__", ""):
        frame = frame.f_back
    return is_users(frame.f_code.co_filename)
