"""Where a workspace's course comes from, and whether it has changed there."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import DamagedRecord, PilabError
from pilab.base.records import Fields, Format
from pilab.course.editions import edition_of_folder, edition_of_pack
from pilab.course.material import COURSE_MATERIAL, SETTINGS_FILE
from pilab.course.named_courses import NAMED
from pilab.learn.manifest import STATE

RECORD = f"{STATE}/course.json"
PACK = f"{STATE}/course.zip"  # The course's folder may be on a stick that has gone round the room.
UNPACKED = f"{STATE}/course"  # Release 0.2.0 kept its copy here. An update packs it.


@dataclass(frozen=True)
class CourseOrigin:
    """Where a workspace's course comes from."""

    folder: str = ""  # This is a path, or the name of one of our courses, or empty for a server's.
    withheld: bool = False  # The folder has a quiz or a guide, which the workspace was not given.
    refused_edition: str = ""  # The folder was faulty in this state, which is not tried again.
    declined: bool = False  # The learner went back to the stock lessons.


def _from_version_1(fields: Fields) -> Fields:
    came_from_server = fields["folder"].endswith(f"/{UNPACKED}")
    return {"folder": "" if came_from_server else fields["folder"]}


ORIGIN_FORMAT = Format("course", CourseOrigin, upgrades=[_from_version_1])


def origin_of(workspace: Path) -> CourseOrigin:
    try:
        return ORIGIN_FORMAT.read(workspace / RECORD)
    except (FileNotFoundError, DamagedRecord):
        return CourseOrigin()


def readable_folder(origin: CourseOrigin) -> Path | None:
    folder = NAMED / origin.folder  # A whole path takes the place of NAMED.
    return folder if origin.folder and os.access(folder / SETTINGS_FILE, os.R_OK) else None


def course_has_changed(workspace: Path) -> bool:
    """Whether the course's folder differs from the workspace's copy, or its material is gone."""
    if (workspace / PACK).exists() and not (workspace / COURSE_MATERIAL).exists():
        return True
    origin = origin_of(workspace)
    if folder := readable_folder(origin):
        known = (edition_of_pack(workspace / PACK), origin.refused_edition)
        with suppress(OSError, PilabError):
            return edition_of_folder(folder) not in known
    return False
