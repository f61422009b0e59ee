"""The courses that come with pilab. Each is a course's folder like any instructor's."""

from pathlib import Path

from pilab.base.errors import UsageError
from pilab.course.material import SETTINGS_FILE

NAMED = Path(__file__).resolve().with_name("named")
NAMES = ("half-day", "full-day", "own-program", "two-days")


def course_folder(given: str) -> Path:
    """The folder of the course that a user means: one of their own, or else one of ours."""
    if Path(given, SETTINGS_FILE).is_file():
        return Path(given)
    name = "-".join(given.lower().replace("_", " ").split())
    if name in NAMES:
        return NAMED / name
    raise UsageError(
        f"{given} is not a course: pilab has none of that name, and it has no {SETTINGS_FILE}.",
        f"Choose from {', '.join(NAMES)}; or make one with `pilab course new DIR`.",
    )


def name_of_course(folder: Path) -> str:
    """The name of one of our courses, which stays true if pilab moves, or else the whole path."""
    folder = folder.resolve()
    return folder.name if folder.parent == NAMED else str(folder)
