"""Finds the workspace that a folder is in, and what it lacks."""

import os
from contextlib import suppress
from pathlib import Path

from pilab.base.errors import NewerRecord, UsageError
from pilab.course.exercises import Exercise, exercise_folders
from pilab.course.material import SETTINGS_FILE
from pilab.learn.manifest import MANIFEST, manifest_of


def is_workspace(folder: Path) -> bool:
    """Whether the folder holds lessons and exercises, and is neither a built site nor a course."""
    halves = [(folder / "exercises").is_dir(), any(folder.glob("lessons/*.md"))]
    has_material = all(halves)
    if not has_material and os.access(folder / MANIFEST, os.R_OK):
        # One half was deleted, or is still to arrive. With both gone, it was given up.
        with suppress(NewerRecord):
            has_material = any(halves) or manifest_of(folder).arriving is not None
    return has_material and not (folder / SETTINGS_FILE).exists()


def workspace_around(start: Path) -> Path | None:
    """The workspace that holds this folder, if one does."""
    start = start.resolve()
    return next(filter(is_workspace, (start, *start.parents)), None)


def find_workspace(start: Path | None = None) -> Path:
    """The workspace that holds this folder, or else the current one."""
    start = start or Path.cwd()
    if workspace := workspace_around(start):
        return workspace
    raise UsageError(
        f"{start.resolve()} is not inside a pilab workspace.",
        "`cd` to yours, or make one with `pilab init DIR`.",
    )


def missing_files(workspace: Path) -> list[Path]:
    """The exercises' folders that were deleted, and the files that the others lack."""
    names = {Path(name).parts[:2] for name in manifest_of(workspace).files if name.count("/") > 1}
    shipped = sorted(workspace.joinpath(*parts) for parts in names if parts[0] == "exercises")
    # These stay from an earlier course for the work in them, and nothing could restore them.
    left_over = {each for each in shipped if not Exercise(each).solutions.is_dir()}
    deleted = [each for each in shipped if not each.exists() and each not in left_over]
    present = (each for each in exercise_folders(workspace) if each.folder not in left_over)
    return deleted + [path for each in present for path in each.missing()]
