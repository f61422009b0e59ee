"""Finds a module as `python -m` would from here, but imports, and so runs, none of it."""

import importlib.util
import json
import os
from importlib.machinery import ModuleSpec, PathFinder
from typing import NamedTuple


class FoundModule(NamedTuple):
    """A module or a package."""

    file: str  # empty if it has none
    is_package: bool
    folders: list[str]


def _find(name: str) -> ModuleSpec | None:
    first, *rest = name.split(".")
    if not all(part and "/" not in part for part in (first, *rest)):
        return None
    spec = PathFinder.find_spec(first, [os.getcwd()])
    if not (spec and spec.origin):  # A bare folder here gives way to an installed package.
        spec = importlib.util.find_spec(first) or spec
    for part in rest:
        folders = spec and spec.submodule_search_locations
        spec = PathFinder.find_spec(part, list(folders)) if folders else None
    return spec


def print_module(name: str) -> None:
    """Print the fields of the `FoundModule` as JSON, or null."""
    found = None
    if spec := _find(name):
        file, folders = spec.origin if spec.has_location else "", spec.submodule_search_locations
        found = FoundModule(file or "", folders is not None, list(folders or []))
    print(json.dumps(found))
