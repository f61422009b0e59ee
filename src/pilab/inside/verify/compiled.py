"""Notices compiled code that can call MPI, whose calls no listener hears."""

import ctypes
import functools
import os
import sys
from collections.abc import Callable
from importlib.machinery import ExtensionFileLoader, ModuleSpec
from types import ModuleType
from typing import Any

from pilab.inside.imports import after_import
from pilab.inside.private.cpython import replace_member
from pilab.inside.verify.sites import caller_of_ctypes

_function_in = ctypes.CDLL.__getitem__


def _is_linked_with_mpi(path: Any) -> bool:
    """The search for a name in a loaded library goes on into those that it needs."""
    try:
        return bool(path and _function_in(ctypes.CDLL(path, os.RTLD_NOLOAD), "MPI_Recv"))
    except (OSError, AttributeError, TypeError):
        return False


def watch_for_compiled_mpi(found: Callable[[str], None]) -> None:
    """Call `found(name)` for each such module, and each such library that ctypes or cffi opens."""
    found, create_module = functools.cache(found), ExtensionFileLoader.create_module

    def create_and_look(loader: ExtensionFileLoader, spec: ModuleSpec) -> ModuleType:
        module = create_module(loader, spec)
        package = spec.name.partition(".")[0]
        if package != "mpi4py" and _is_linked_with_mpi(spec.origin):
            found(package)
        return module

    def find_and_look(library: ctypes.CDLL, name: str) -> Any:
        function = _function_in(library, name)
        can_call = str(name).startswith("MPI_") or _is_linked_with_mpi(library._name)
        # mpi4py opens the library in this way to learn which MPI it is.
        if can_call and caller_of_ctypes(sys._getframe(1)).f_globals.get("__package__") != "mpi4py":
            found(os.path.basename(library._name or "ctypes"))
        return function

    def watch_cffi(cffi: ModuleType) -> None:
        dlopen = cffi.FFI.dlopen

        def open_and_look(ffi: Any, name: Any, flags: int = 0) -> Any:
            library = dlopen(ffi, name, flags)
            if name == "mpi" or _is_linked_with_mpi(name):
                found(os.path.basename(name))
            return library

        cffi.FFI.dlopen = open_and_look

    replace_member(ExtensionFileLoader, "create_module", create_and_look)
    replace_member(ctypes.CDLL, "__getitem__", find_and_look)
    after_import("cffi", watch_cffi)
