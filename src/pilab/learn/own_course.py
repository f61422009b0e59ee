"""How a workspace keeps the instructor's course that it was made from, and follows its changes."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import scratch_folder
from pilab.course.editions import edition_of_folder
from pilab.course.exercises import Exercise, exercises_in
from pilab.course.material import (
    FOLDERS,
    INSTRUCTOR_ONLY,
    files_under,
    instructors_files,
    is_instructor_only,
    material_root,
)
from pilab.course.named_courses import name_of_course
from pilab.course.overlay.compose import material_for
from pilab.course.overlay.proofreading import require_packable
from pilab.course.overlay.settings import FILE
from pilab.course.packing import pack_course, unpack_course
from pilab.learn.course_origin import PACK, UNPACKED, CourseOrigin, origin_of, readable_folder
from pilab.learn.manifest import STATE


@dataclass(frozen=True)
class Download:
    """A packed course that came from the class server."""

    pack: Path


@dataclass(frozen=True)
class StagedCourse:
    """A course that was checked, and waits in a scratch folder to be moved into a workspace."""

    origin: CourseOrigin
    pack: Path | None = None  # This and `material` are None for the stock lessons.
    material: Path | None = None
    problem: str = ""  # This says why the last good course stands in for its folder.


def stage_course(workspace: Path, course: Path | Download | None, stage: Path) -> StagedCourse:
    """Check the course given, or else the workspace's own. The workspace is not changed."""
    if isinstance(course, Download):
        pack = Path(shutil.copyfile(course.pack, stage / "course.zip"))
        return StagedCourse(CourseOrigin(), pack, unpack_course(pack, stage, "the class's course"))
    if course:
        return _stage_folder(course.resolve(), stage / "given")
    origin, problem = origin_of(workspace), ""
    if origin.declined:
        return StagedCourse(origin)
    if folder := readable_folder(origin):
        with suppress(OSError, PilabError):
            origin = replace(origin, refused_edition=edition_of_folder(folder))
        try:
            return _stage_folder(folder, stage / "given")
        except (PilabError, PermissionError) as error:
            problem = str(error)
    pack = workspace / PACK
    if not pack.exists() and (workspace / UNPACKED / FILE).exists():
        origin = replace(origin, withheld=_has_instructors_files(workspace / UNPACKED))
        pack = stage / "course.zip"
        pack_course(workspace / UNPACKED, pack)
    if not pack.exists():
        return StagedCourse(origin, problem=problem)
    return StagedCourse(origin, pack, unpack_course(pack, stage, "your course"), problem)


def _stage_folder(folder: Path, stage: Path) -> StagedCourse:
    if not (folder / FILE).is_file():
        raise UsageError(
            f"{folder} is not a course: it has no {FILE}.",
            "Check the spelling, or make one with `pilab course new DIR`.",
        )
    require_packable(folder)
    stage.mkdir()
    pack = stage / "course.zip"
    pack_course(folder, pack)
    origin = CourseOrigin(name_of_course(folder), withheld=_has_instructors_files(folder))
    return StagedCourse(origin, pack, unpack_course(pack, stage, str(folder)))


def drop_what_is_stock(material: Path) -> None:
    """Leave in a course's material only the exercises that pilab's own cannot stand in for."""
    kept: set[Path] = set()
    for exercise in exercises_in(material):
        stock = Exercise(material_root() / "exercises" / exercise.name)
        if _contents(exercise) != _contents(stock):
            kept |= {exercise.page, *_originals(exercise)}
    for path in set(files_under(material)) - kept:
        path.unlink()
    for folder in sorted(material.rglob("*"), reverse=True):
        with suppress(OSError):
            folder.rmdir()


def _originals(exercise: Exercise) -> list[Path]:
    """Its answers and its starter, which is outside their folder if it is a package."""
    return [*files_under(exercise.solutions), *files_under(exercise.starter)]


def _contents(exercise: Exercise) -> list[tuple[str, bytes]]:
    return [(path.name, path.read_bytes()) for path in _originals(exercise)]


def _has_instructors_files(folder: Path) -> bool:
    return any((folder / place).exists() for place in INSTRUCTOR_ONLY)


def course_to_serve(workspace: Path) -> Path | None:
    """The folder of the workspace's course, or else its own copy, or None if it has no course."""
    origin = origin_of(workspace)
    if folder := readable_folder(origin):
        return folder
    if origin.withheld:
        raise UsageError(
            f"Your own quiz or guide is only in {origin.folder}, which cannot be read now.",
            "Say where the course's folder is: --course DIR",
        )
    return next(filter(Path.exists, [workspace / PACK, workspace / UNPACKED]), None)


@contextmanager
def with_instructors_files(workspace: Path) -> Iterator[Path]:
    """The workspace's material together with the quiz and the guide, for as long as the block.

    They are the course's own, or else pilab's. If the course has its own but cannot be read, they
    are left out, so that no other quiz is taken for the instructor's.
    """
    origin = origin_of(workspace)
    folder = readable_folder(origin)
    lacking = [place for place in INSTRUCTOR_ONLY if not (workspace / place).exists()]
    if not lacking or (origin.withheld and not folder):
        yield workspace
        return
    with scratch_folder() as root:
        with material_for(folder, material_root()) as whole:
            # The guide links to pages and programs that a learner's workspace may lack.
            for name in ("docs", "code"):
                shutil.copytree(whole / name, root / name)
        for name in FOLDERS:
            if (workspace / name).is_dir():
                shutil.copytree(
                    workspace / name, root / name, ignore_dangling_symlinks=True, dirs_exist_ok=True
                )
        private = instructors_files(workspace) | instructors_files(folder or workspace)
        for path in (path for name in FOLDERS for path in files_under(workspace / name)):
            place = path.relative_to(workspace)
            if path.resolve() in private and not is_instructor_only(place):
                (root / place).unlink()  # It is a link that gives the quiz another name.
        (root / STATE).symlink_to(workspace / STATE)
        yield root
