"""The shape of the source: imports run downward at any depth, and a name means one thing."""

import ast
import configparser
import graphlib
from collections import Counter, defaultdict

import pytest

from pilab.course.exercises import exercises_in
from pilab.course.lessons import lessons_in
from tests.support.commands import ROOT

FLOORS = [
    ["inside"],
    ["base"],
    ["mpi"],
    ["course", "verify"],
    ["checks", "measure", "cluster"],
    ["learn"],
    ["publish"],
    ["classroom", "authoring"],
    ["pis"],
    ["cli"],
    ["__main__", "__init__"],
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts}
PACKAGE = ROOT / "src/pilab"
SOURCES = {path.relative_to(PACKAGE): path.read_text() for path in sorted(PACKAGE.rglob("*.py"))}
FOLDERS = {path.parent for path in SOURCES}


def imported(text, package):
    """What the text imports from pilab, anywhere in it, each as the parts after `pilab`.

    `package` is where in pilab the text stands, or None if it is outside.
    """
    for node in ast.walk(ast.parse(text)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package is not None or not node.level):
            base = ["pilab", *package][: len(package) + 2 - node.level] if node.level else []
            base += node.module.split(".") if node.module else []
            names = [[*base, alias.name] for alias in node.names]
        yield from (tuple(name[1:]) or ("__init__",) for name in names if name[0] == "pilab")


def upward(parts, text):
    own = parts[0].removesuffix(".py")
    others = {name[0] for name in imported(text, parts[:-1])} - {own}
    return [other for other in others if FLOOR_OF[other] >= FLOOR_OF[own]]


def nodes_of(kind):
    for path, text in SOURCES.items():
        yield from ((path, node) for node in ast.walk(ast.parse(text)) if isinstance(node, kind))


def test_imports_run_downward():
    assert not {path: up for path, text in SOURCES.items() if (up := upward(path.parts, text))}


@pytest.mark.parametrize(
    "text",
    [
        "import pilab.cli.app",
        "from pilab import cli",
        "def f():\n    from ...cli import app",
        "from pilab.cluster.doctor import probe",
    ],
)
def test_an_import_from_above_or_beside_is_noticed_at_any_depth(text):
    assert upward(("measure", "scale", "runs.py"), text)


def test_the_features_within_a_part_import_each_other_one_way_only():
    features = {folder.parts for folder in FOLDERS if len(folder.parts) == 2}
    needs = defaultdict(set)
    for path, text in SOURCES.items():
        others = {name[:2] for name in imported(text, path.parent.parts)} & features
        needs[path.parts[:2]] |= others - {path.parts[:2]}
    assert features <= set(graphlib.TopologicalSorter(needs).static_order())


def test_no_folder_has_three_files_with_one_prefix():
    prefixes = Counter(
        (path.parent, path.name.partition("_")[0])
        for path in PACKAGE.rglob("[!_]*_*")
        if "__pycache__" not in path.parts
    )
    assert not [prefix for prefix, count in prefixes.items() if count >= 3]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for path, node in nodes_of(ast.ClassDef):
        if not node.name.startswith("_"):
            homes[node.name].append(str(path))
    assert not {name: paths for name, paths in homes.items() if len(paths) > 1}


def test_every_package_is_listed_for_the_wheel():
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg")
    packages = {".".join(["pilab", *p.parent.parts]) for p in SOURCES if p.name == "__init__.py"}
    assert packages <= set(settings["options"]["packages"].split())


def test_the_programs_never_import_pilab():
    programs = list(ROOT.glob("code/**/*.py"))
    assert programs and not [path for path in programs if any(imported(path.read_text(), None))]


def test_the_source_knows_no_lesson_or_exercise_by_name():
    source = "".join(SOURCES.values())
    names = [each.name for each in exercises_in(ROOT)] + [x.path.stem for x in lessons_in(ROOT)]
    assert not [name for name in names if name in source]
