"""Chooses the material that a command publishes, and keeps the result out of that material."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.course.material import FOLDERS, material_root
from pilab.course.overlay.compose import material_for
from pilab.course.overlay.settings import FILE
from pilab.learn.finding import find_workspace, is_workspace
from pilab.learn.own_course import with_instructors_files


def chosen_material(course: Path | None, instructor: bool = True) -> AbstractContextManager[Path]:
    """The course named; or else the workspace that we are in; or else the stock material.

    A workspace has no quiz and no guide of its own, so they are added for an `instructor`.
    """
    if course is None and any(map(is_workspace, (Path.cwd(), *Path.cwd().parents))):
        workspace = find_workspace()
        return with_instructors_files(workspace) if instructor else nullcontext(workspace)
    return material_for(course, material_root())


def refuse_inside_material(folder: Path) -> None:
    """What is built inside lessons/ or docs/ would be taken for material, and handed out."""
    for place in (folder.resolve(), *folder.resolve().parents):
        top = place.parent
        if place.name in FOLDERS and (is_workspace(top) or (top / FILE).is_file()):
            raise UsageError(
                f"{folder} is inside {place.name}/, which holds a course's material.",
                "Name a folder outside it.",
            )
