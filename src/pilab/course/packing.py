"""Packs what learners may have of an instructor's course into one zip file, and unpacks it."""

import zipfile
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.units import MEGABYTE
from pilab.course.editions import MAX_MEGABYTES, edition_of_folder, learners_files
from pilab.course.material import FOLDERS, INSTRUCTOR_ONLY
from pilab.course.overlay.compose import compose
from pilab.course.overlay.settings import FILE
from pilab.course.overlay.trimming import trim

MAX_PACKED_BYTES = 2 * MAX_MEGABYTES * MEGABYTE  # This leaves ample room for the zip's own tables.


def pack_course(folder: Path, pack: Path) -> None:
    # The edition is taken first, so that a change made meanwhile counts as another one.
    edition = edition_of_folder(folder)
    with zipfile.ZipFile(pack, "w", strict_timestamps=False) as archive:
        archive.comment = edition.encode()
        for place, path in learners_files(folder).items():
            archive.write(path, place)


def unpack_course(pack: Path, scratch: Path, source: str) -> Path:
    """Check the course, and return what a learner gets of it as material within `scratch`.

    `source` names the course in a message.
    """
    unpacked, material = scratch / "course", scratch / "material"
    try:
        with zipfile.ZipFile(pack) as archive:
            is_too_large = sum(each.file_size for each in archive.infolist()) > MAX_PACKED_BYTES
            if is_too_large or not all(map(_belongs_to_a_course, archive.namelist())):
                raise zipfile.BadZipFile("it holds what is no part of a course")
            archive.extractall(unpacked)
    except zipfile.BadZipFile as error:
        raise PilabError(
            f"The copy of {source} is damaged: {error}.",
            "Get it again: type the line with which you joined the class, or give --course DIR.",
        ) from error
    material.mkdir()
    try:
        own = compose(unpacked, material).own
    except PilabError as error:
        # The instructor has never heard of the unpacked copy.
        cause, fix = (text.replace(str(unpacked), source) for text in (error.cause, error.fix))
        raise type(error)(cause, fix, details=error.details) from error
    for place in INSTRUCTOR_ONLY:
        (material / place).unlink(missing_ok=True)
    trim(material, own)
    return material


def _belongs_to_a_course(name: str) -> bool:
    parts = name.split("/")
    return name == FILE or (parts[0] in FOLDERS and ".." not in parts)
