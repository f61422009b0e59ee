"""Lets today's pilab run checks that were written for release 0.1.0, or by another release."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pilab.base.processes import scratch_folder
from pilab.course.exercises import Exercise
from pilab.learn.manifest import is_out_of_step

_OLD_MODULE = rb"(?:worker|probes|result|hotspots)\b"
_OLD_MODULES_BY_NAME = re.compile(
    rb"from pilab\.learn import (%b(?: as \w+)?(?:, *%b(?: as \w+)?)*)" % (_OLD_MODULE, _OLD_MODULE)
)


def with_todays_imports(source: bytes) -> bytes:
    """The source, importing from `pilab.checks` what 0.1.0 had in `pilab.learn`."""

    def under_old_names(found: re.Match[bytes]) -> bytes:
        names = [module.split()[-1] for module in found[1].split(b",")]
        return b"from pilab import " + b", ".join(b"checks as " + name for name in names)

    source = _OLD_MODULES_BY_NAME.sub(under_old_names, source)
    source = re.sub(rb"\bpilab\.learn\.plugin\b", b"pilab.checks.plugin", source)
    return re.sub(rb"\bpilab\.learn\." + _OLD_MODULE, b"pilab.checks", source)


def has_old_imports(path: Path) -> bool:
    source = path.read_bytes()
    return with_todays_imports(source) != source


def checks_files(root: Path) -> list[Path]:
    """The files of a workspace, or of the material, that pytest loads to check an exercise."""
    patterns = ("exercises/conftest.py", "exercises/*/conftest.py", "exercises/*/test_*.py")
    return [path for pattern in patterns for path in sorted(root.glob(pattern)) if path.is_file()]


@contextmanager
def checks_to_run(exercise: Exercise) -> Iterator[Path]:
    """The exercise's checks, or a stand-in if its workspace could not be brought up to date."""
    checks = exercise.checks
    if has_old_imports(checks) or is_out_of_step(exercise.folder.parents[1]):
        packaged = exercise.solutions.parents[1] / "exercises" / exercise.name / checks.name
        checks = packaged if packaged.is_file() else checks
    if not has_old_imports(checks):
        yield checks
        return
    with scratch_folder() as scratch:
        # Checks find the reference answer by its place beside their own folder.
        copy = Path(scratch, "exercises", exercise.name, checks.name)
        copy.parent.mkdir(parents=True)
        for path in checks.parent.iterdir():
            if path != checks:
                copy.with_name(path.name).symlink_to(path.absolute())
        Path(scratch, "solutions").symlink_to(exercise.solutions.parent.absolute())
        copy.write_bytes(with_todays_imports(checks.read_bytes()))
        yield copy
