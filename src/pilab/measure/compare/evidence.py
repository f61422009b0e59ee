"""Shows, by a watched run of each, that the two versions of a repository are what really runs.

Paths can be led into the copies only where pilab sees them. One inside a script, an installed
package or a compiled program would give today's code on both sides, and a false verdict.
"""

import filecmp
import glob
import os
from collections.abc import Iterable
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.pythons import Python
from pilab.measure.compare.installed import installed_for
from pilab.measure.compare.originals import Originals
from pilab.measure.compare.reads import watching
from pilab.measure.compare.revision import Versions
from pilab.measure.compare.runs import TimedCommand

# A command that reads none of these has missed no code.
PROSE = (".md", ".rst", ".txt")
# An editor may happen to read a file during one run, so it takes two to blame the command.
TRIES = 2


def require_both_versions(
    both: Versions, old: TimedCommand, new: TimedCommand, originals: Originals, notes: list[str]
) -> None:
    """Refuse unless the command keeps to the copies, and reads something in which they differ."""
    todays = _files_in(both.new.root, both.differing)
    todays |= _installed_copies(todays, both.new.root, new.python)
    seen: set[Path] = set()
    for checkout, command in [(both.old, old), (both.new, new)]:
        copied = _files_in(checkout.copy, both.differing)
        for _ in range(TRIES):
            real = _with_compiled(todays)  # The last try may have compiled some.
            read, failure = _watched_run(command, real, copied)
            seen |= read & copied
            if not read & real:
                break
        else:
            originals.put_back()
            raise _left_the_copy(command, min(read & real))
        if failure:
            raise failure
    code = [name for name in both.differing if name.suffix.lower() not in PROSE]
    if code and not seen:
        raise _read_nothing(old, code)
    if both.differing and not seen:
        notes.append("The command read none of the files that differ, so both ran the same code.")


def _watched_run(
    command: TimedCommand, real: set[Path], copied: set[Path]
) -> tuple[set[Path], PilabError | None]:
    """Run it once. A failure is returned, since what the run read may explain it."""
    failure = None
    with watching(real, copied) as read:
        try:
            command.run()
        except PilabError as error:
            failure = error
    return read, failure


def _files_in(folder: Path, names: Iterable[Path]) -> set[Path]:
    """The files behind those names, but for any that a link puts outside the folder."""
    files = (Path(os.path.realpath(folder / name)) for name in names)
    return {file for file in files if file.is_file() and file.is_relative_to(folder)}


def _installed_copies(files: set[Path], root: Path, python: Python) -> set[Path]:
    """Find what `pip install .` made of the files, for that Python or in the project."""
    libraries = [Path(folder) for folder in installed_for(python).import_path]
    libraries += root.glob("*/lib/python*/site-packages")
    copies = set()
    for file in files:
        for top in file.relative_to(root).parents:  # The package may lie in a folder such as src.
            for library in libraries:
                copy = library / file.relative_to(root / top)
                if copy.is_file() and filecmp.cmp(file, copy, shallow=False):
                    copies.add(copy.resolve())
    return copies


def _with_compiled(files: set[Path]) -> set[Path]:
    """Add the compiled form of each module, which Python reads in place of its source."""
    compiled = (
        cached
        for file in files
        if file.suffix == ".py"
        for cached in file.parent.glob(f"__pycache__/{glob.escape(file.stem)}.*.pyc")
    )
    return files.union(compiled)


def _left_the_copy(command: TimedCommand, file: Path) -> UsageError:
    return UsageError(
        f"{command.name} must run in a copy of the repository, but it read {file}. "
        "That is today's code, so the times are not compared.",
        "A script, a setting or an installed package leads out of the copy. Use a relative "
        "path there, or start the command with PYTHONPATH=. (or PYTHONPATH=src).",
    )


def _read_nothing(command: TimedCommand, names: list[Path]) -> UsageError:
    return UsageError(
        f"{command.name} read none of the files that differ from today's, such as {names[0]}. "
        "Both sides would run the same code, so they are not compared.",
        "If your program is compiled, make the command build it. If it is installed, start the "
        "command with PYTHONPATH=. (or PYTHONPATH=src). Or name a revision in which it differs.",
    )
