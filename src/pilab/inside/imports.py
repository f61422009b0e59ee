"""Steps into Python's imports, to change code as it is loaded or to act when a module arrives."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

Load = Callable[[], None]
Around = Callable[[ModuleType, Load], None]


def rewrite_imports(wanted: Callable[[str], bool], rewrite: Callable[[CodeType], CodeType]) -> None:
    """From now on, pass the code of each wanted source file through `rewrite` before it runs."""
    sys.meta_path.insert(0, _RewritingFinder(wanted, rewrite))


def around_import(name: str, around: Around, before: Callable[[], None] = lambda: None) -> None:
    """Have `around(module, load)` load the module when the program itself imports it.

    `before` is called as the search for the module begins. To import it sooner would change the
    program: MPI would start before the program had made its `mpi4py.rc` settings.
    """
    if name in sys.modules:
        around(sys.modules[name], lambda: None)
    else:
        sys.meta_path.insert(0, _ModuleFinder(name, around, before))


def after_import(name: str, action: Callable[[ModuleType], None]) -> None:
    """Call `action(module)` as soon as the program has imported the module."""

    def load_and_act(module: ModuleType, load: Load) -> None:
        load()
        action(module)

    around_import(name, load_and_act)


def _ask_later_finders(
    finder: Any, name: str, path: Sequence[str] | None, target: ModuleType | None
) -> ModuleSpec | None:
    for other in sys.meta_path[sys.meta_path.index(finder) + 1 :]:
        if hasattr(other, "find_spec") and (spec := other.find_spec(name, path, target)):
            return spec
    return None


@dataclass(eq=False)
class _RewritingFinder:
    wanted: Callable[[str], bool]
    rewrite: Callable[[CodeType], CodeType]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = _ask_later_finders(self, name, path, target)
        if spec and type(spec.loader) is SourceFileLoader and self.wanted(spec.loader.path):
            spec.loader = _RewritingLoader(name, spec.loader.path, self.rewrite)
        return spec


class _RewritingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, rewrite: Callable[[CodeType], CodeType]) -> None:
        super().__init__(name, path)
        self.rewrite = rewrite

    def get_code(self, fullname: str) -> CodeType | None:
        code = super().get_code(fullname)
        return code and self.rewrite(code)


@dataclass(eq=False)
class _ModuleFinder:
    name: str
    around: Around
    before: Callable[[], None]

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name:
            return None
        self.before()
        spec = _ask_later_finders(self, name, path, target)
        if spec and spec.loader:
            loader: Any = spec.loader
            execute = loader.exec_module
            loader.exec_module = lambda module: self.around(module, lambda: execute(module))
        return spec
