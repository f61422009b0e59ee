"""Calls a function of this package in a new Python, which need not have pilab installed.

Running this file makes pilab importable. It adds no folder to sys.path, because the packages
beside pilab must not take the place of the user's own.
"""

import importlib.util
import os
import sys
from collections.abc import Callable


def arguments_to_run(function: Callable[..., object], *arguments: str) -> list[str]:
    """Return the words that follow `python` and its flags in a command that calls the function."""
    return [__file__, function.__module__, function.__name__, *arguments]


def _import_pilab() -> None:
    package = os.path.dirname(os.path.dirname(__file__))
    spec = importlib.util.spec_from_file_location("pilab", os.path.join(package, "__init__.py"))
    assert spec and spec.loader
    sys.modules["pilab"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pilab"])


if "pilab" not in sys.modules:
    _import_pilab()

if __name__ == "__main__":
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]
    module, name, *arguments = sys.argv[1:]
    getattr(importlib.import_module(module), name)(*arguments)
