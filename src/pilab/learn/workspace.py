"""A learner's folder: filling it, and replacing an answer without losing it."""

import errno
import shutil
from contextlib import suppress
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.storage import keep_copy, locked, require_folder, write_whole
from pilab.course.exercises import Exercise
from pilab.course.material import material_root, source_files
from pilab.course.named_courses import name_of_course
from pilab.course.overlay.settings import FILE
from pilab.learn.course_origin import ORIGIN_FORMAT, RECORD, CourseOrigin
from pilab.learn.manifest import KEPT, MANIFEST, STATE, manifest_of, refuse_newer
from pilab.learn.own_course import Download, StagedCourse, stage_course
from pilab.learn.update import STAGE, Changes, update_files

LOCK = f"{STATE}/workspace.lock"


def init_workspace(
    folder: Path, course: Path | Download | None = None, *, leave_course: bool = False
) -> Changes:
    """Add what is missing, and update or remove what is still as pilab wrote it.

    With a `course`, now or on an earlier day, the material is that course's.
    """
    require_folder(folder)
    workspace = folder.resolve()
    _refuse_wrong_place(workspace, course)
    is_new, stage = not workspace.exists(), workspace / STAGE
    with locked(workspace / LOCK):
        manifest = manifest_of(workspace)
        refuse_newer(workspace, manifest)
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        is_first = not ((workspace / MANIFEST).exists() or (workspace / RECORD).exists())
        try:
            if is_first and isinstance(course, Path):
                # This goes first, so that after a kill plain `pilab init` still gives this course.
                ORIGIN_FORMAT.write(workspace / RECORD, CourseOrigin(name_of_course(course)))
            if leave_course:
                staged = StagedCourse(CourseOrigin(declined=True))
            else:
                staged = stage_course(workspace, course, stage)
            return update_files(workspace, manifest, staged)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):  # Python would not say which disk.
                raise OSError(error.errno, error.strerror, str(workspace)) from error
            raise
        finally:
            shutil.rmtree(stage, ignore_errors=True)
            if is_first and not (workspace / MANIFEST).exists():
                (workspace / RECORD).unlink(missing_ok=True)
            if is_new and not (workspace / MANIFEST).exists():
                with suppress(OSError):
                    (workspace / LOCK).unlink()
                    (workspace / STATE).rmdir()
                    workspace.rmdir()


def _refuse_wrong_place(workspace: Path, course: Path | Download | None) -> None:
    if (workspace / FILE).exists():
        raise UsageError(f"{workspace} is a course.", "Make the workspace in another folder.")
    if course and workspace == material_root():
        name = name_of_course(course) if isinstance(course, Path) else "DIR"
        raise UsageError(
            "A clone of pilab holds the stock lessons.",
            f"Make a workspace for the course: pilab init ~/pilab --course {name}",
        )


def replace_answer(workspace: Path, exercise: Exercise, source: Path) -> Path | None:
    """Put `source` in the place of the learner's answer. Returns the copy kept of that answer."""
    wanted = {place: file.read_bytes() for place, file in exercise.files_of(source).items()}
    present = {place: place.read_bytes() for place in source_files(exercise.answer)}
    copy = None
    if present and present != wanted and not exercise.is_untouched():
        copy = keep_copy(exercise.answer, workspace / KEPT)
    for place, content in wanted.items():
        write_whole(place, content)
    for added in present.keys() - wanted.keys():
        added.unlink()
    return copy
