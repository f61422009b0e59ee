"""inside/ runs under a user's own Python: 3.10 or later, with nothing of pilab's installed."""

import ast
import sys
from pathlib import Path

import pytest

from pilab import inside
from pilab.base.processes import run
from pilab.inside.program import run_guarded
from pilab.inside.start import arguments_to_run

FOLDER = Path(inside.__file__).parent
SOURCES = {str(path.relative_to(FOLDER)): path.read_text() for path in FOLDER.rglob("*.py")}
# These files are imported only in the mode that needs their package.
OPTIONAL = {"profile/memory.py": ["memray"]}
MAY_IMPORT = {
    **OPTIONAL,
    "private/mpi4py.py": ["mpi4py"],
    "profile/notebook.py": ["IPython", "traitlets"],
}
NEWER_THAN_3_10 = {
    *("tomllib", "Self", "Never", "assert_never", "override", "StrEnum", "UTC", "batched"),
    *("ExceptionGroup", "add_note", "co_qualname", "co_positions", "safe_path", "monitoring"),
    "contextlib.chdir",
}


def names_in(source):
    """Yield each imported module or name in full, and each other name or attribute alone."""
    for node in ast.walk(ast.parse(source, feature_version=(3, 10))):
        if isinstance(node, ast.Import):
            yield from (("import", alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield from [("import", f"{node.module}.{alias.name}"), ("name", alias.name)]
        elif isinstance(node, ast.Name | ast.Attribute):
            yield "name", ast.unparse(node)
            yield "name", ast.unparse(node).rpartition(".")[2]


def test_only_the_standard_library_is_imported():
    foreign = [
        (file, name)
        for file, source in SOURCES.items()
        for kind, name in names_in(source)
        if kind == "import" and not name.startswith("pilab.inside")
        if name.partition(".")[0] not in (*sys.stdlib_module_names, *MAY_IMPORT.get(file, []))
    ]
    assert len(SOURCES) > 20 and not foreign


def test_the_syntax_and_the_names_are_those_of_python_3_10():
    used = {name for source in SOURCES.values() for _, name in names_in(source)}
    assert not used & NEWER_THAN_3_10


@pytest.mark.interpreter
def test_every_module_loads_in_a_python_without_packages_and_leaves_its_path_alone():
    files = sorted(SOURCES.keys() - OPTIONAL.keys())
    modules = [f"pilab.inside.{file.removesuffix('.py').replace('/', '.')}" for file in files]
    shows_path = "import sys; print(sys.path)"
    program = f"import {', '.join(modules)}; {shows_path}"
    bare = [sys.executable, "-S", "-E"]
    ours = run([*bare, *arguments_to_run(run_guarded, "-c", program)], timeout=60)
    assert (ours.stderr, ours.stdout) == ("", run([*bare, "-c", shows_path], timeout=60).stdout)
