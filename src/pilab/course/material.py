"""Finds the teaching material that came with this copy of pilab."""

import re
from collections.abc import Iterator
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
FOLDERS = ("code", "docs", "exercises", "lessons", "solutions")
SETTINGS_FILE = "course.toml"
COURSE_MATERIAL = ".pilab/material"  # It has the exercises that a course adds or changes.
# These pages give the answers away, so they reach no workspace, seat or learner's download.
INSTRUCTOR_ONLY = (
    Path("docs/quiz.md"),
    Path("docs/instructor-guide.md"),
    Path("docs/lesson-notes.md"),
)
_LEFTOVERS = {".pyc", ".lprof", ".prof", ".nbi", ".nbc"}


def material_root() -> Path:
    """The folder that holds lessons/, code/, exercises/, solutions/ and docs/."""
    packaged = _PACKAGE / "material"
    return packaged if packaged.is_dir() else _PACKAGE.parents[1]


def materials_of(workspace: Path) -> list[Path]:
    """Where to look for one of the workspace's originals: in its course, and then in the stock."""
    return [workspace / COURSE_MATERIAL, material_root()]


def is_instructor_only(place: Path) -> bool:
    """Whether this place in the material is one of those pages, or is named after one.

    Copies get such names as quiz.md~, quiz/answers.md, lesson_notes.md and "Copy of quiz.txt".
    """
    name = _letters(place.as_posix())
    return any(
        place.is_relative_to(page.parent) and _letters(page.stem) in name
        for page in INSTRUCTOR_ONLY
    )


def _letters(name: str) -> str:
    return re.sub(r"'s|[-_ .]", "", name.lower()).replace("instructors", "instructor")


def instructors_files(root: Path) -> set[Path]:
    """Where those pages really are, in this material and in pilab's, so that a link is known."""
    own = (
        path for path in files_under(root / "docs") if is_instructor_only(path.relative_to(root))
    )
    return {
        path.resolve() for path in [*own, *(material_root() / page for page in INSTRUCTOR_ONLY)]
    }


def files_under(folder: Path) -> Iterator[Path]:
    """The material in a folder, without what running it leaves behind."""
    for path in sorted(folder.rglob("*")):
        hidden = any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
        if path.is_file() and not hidden and path.suffix not in _LEFTOVERS:
            yield path


def source_files(answer: Path) -> list[Path]:
    """The modules of a package, or a single file itself. The list is empty if it is missing."""
    if answer.is_dir():
        return [path for path in files_under(answer) if path.suffix == ".py"]
    return [answer] if answer.is_file() else []
