"""Takes out of a course's material the programs, figures and manual pages that it does not use."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from pilab.base.reading import read_text
from pilab.base.storage import write_whole
from pilab.course.lessons import INDEX, lesson_paths
from pilab.course.links import retarget, targets_in
from pilab.course.material import files_under

DEMO = "demo.sh"  # A workspace's Makefile runs it.

_IMPORTED = re.compile(r"^[ \t]*(?:from (\w+)[\w.]* import|import ([\w., ]+))", re.MULTILINE)
_NAMED = re.compile(r"\bcode/([\w-]+(?:\.\w+)?)|([\w-]+\.\w+)")
_TEXTS = (".md", ".py", ".sh")


def trim(root: Path, own: Collection[Path]) -> None:
    """Keep the lessons, the exercises, the places that are the course's `own`, and what they use.

    The cheat sheet, the glossary and the manual speak of all the lessons, so they bring in nothing
    but their pictures. A link to a file that goes becomes text.
    """
    teaching = {root / INDEX, *lesson_paths(root), *files_under(root / "exercises")}
    teaching |= {root / place for place in own if (root / place).exists()}
    kept = teaching | _linked_from(teaching) | {*root.glob("lessons/*.md")}
    of_lessons = [f"lesson{path.name[:2]}" for path in lesson_paths(root)]
    kept |= programs_used(root, teaching, [DEMO, *of_lessons])
    kept |= {path for path in _linked_from(kept) if path.suffix == ".png"}
    optional = {path for name in ("code", "docs", "lessons") for path in files_under(root / name)}
    gone = optional - kept
    for path in gone:
        path.unlink()
    gone |= {path.parent for path in gone} - {folder for path in kept for folder in path.parents}
    for page in root.rglob("*.md"):
        write_whole(page, retarget(read_text(page), page, dict.fromkeys(gone)).encode())


def _linked_from(files: Collection[Path]) -> set[Path]:
    pages = (path for path in files if path.suffix == ".md" and path.is_file())
    return {target for page in pages for target in targets_in(read_text(page), page)}


def programs_used(root: Path, users: Collection[Path], names: Collection[str]) -> set[Path]:
    """The files of these entries of code/, of those that the users name or import, and so on."""
    entries = {
        entry.name: list(files_under(entry)) if entry.is_dir() else [entry]
        for entry in root.glob("code/*")
    }
    wanted = [*names, *(name for path in users for name in _names_in(path))]
    used: set[Path] = set()
    while wanted:
        for path in entries.pop(wanted.pop(), []):
            used.add(path)
            wanted += _names_in(path)
    return used


def _names_in(path: Path) -> Iterator[str]:
    """Each name in a page, a program or a script that could be that of an entry of code/."""
    if path.suffix not in _TEXTS or not os.access(path, os.R_OK):
        return
    text = path.read_bytes().decode("latin-1")  # The names are ASCII, in any encoding.
    for found in _NAMED.finditer(text):
        yield found[1] or found[2]
    for found in _IMPORTED.finditer(text):
        for module in re.findall(r"\w+", found[1] or found[2]):
            yield from (module, f"{module}.py")
