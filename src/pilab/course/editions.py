"""The files of a course's folder, and a quick way to tell whether they have changed."""

import zipfile
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.storage import digest
from pilab.base.units import MEGABYTE
from pilab.course.material import (
    FOLDERS,
    SETTINGS_FILE,
    files_under,
    instructors_files,
    is_instructor_only,
)

MAX_MEGABYTES = 200


def own_files(folder: Path) -> dict[Path, Path]:
    """The course's files, without its settings, or links that give the quiz another name."""
    paths = [path for name in FOLDERS for path in files_under(folder / name)]
    if sum(path.stat().st_size for path in paths) > MAX_MEGABYTES * MEGABYTE:
        raise UsageError(
            f"The course in {folder} is over {MAX_MEGABYTES} MB, and goes into every workspace.",
            "Keep large data in a shared folder instead.",
        )
    files, private = {path.relative_to(folder): path for path in paths}, instructors_files(folder)
    return {
        place: path
        for place, path in files.items()
        if is_instructor_only(place) or path.resolve() not in private
    }


def learners_files(folder: Path) -> dict[Path, Path]:
    files = {Path(SETTINGS_FILE): folder / SETTINGS_FILE, **own_files(folder)}
    return {place: path for place, path in files.items() if not is_instructor_only(place)}


def edition_of_folder(folder: Path) -> str:
    """A text that changes whenever the course does. No file is read, so it is quick."""
    marks = []
    for place, path in learners_files(folder).items():
        state = path.stat()
        marks.append((str(place), state.st_size, state.st_mtime_ns, state.st_ctime_ns))
    return digest(repr(marks).encode())


def edition_of_pack(pack: Path) -> str:
    """The edition of the folder from which the file was packed. It is empty if there is none."""
    try:
        with zipfile.ZipFile(pack) as archive:
            return archive.comment.decode()
    except (FileNotFoundError, zipfile.BadZipFile):
        return ""
