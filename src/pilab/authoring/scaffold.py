"""Starts a course, an exercise in it, or its own copy of a stock file. Nothing is overwritten."""

import keyword
import re
from pathlib import Path
from string import Template

from pilab.base.errors import UsageError
from pilab.base.reading import read_text
from pilab.base.storage import require_folder, write_whole
from pilab.course.exercises import Exercise, exercise_folders, pristine_files
from pilab.course.material import material_root
from pilab.course.model import Course
from pilab.course.overlay.compose import composed
from pilab.course.overlay.settings import FILE

TEMPLATES = Path(__file__).with_name("templates")
OWN_NUMBERS = range(80, 100)  # pilab's own material will never use these


def new_course(folder: Path) -> list[Path]:
    require_folder(folder)
    return _add(folder, {name: (TEMPLATES / name).read_bytes() for name in ("README.md", FILE)})


def new_exercise(folder: Path, topic: str, lesson_number: int | None = None) -> list[Path]:
    """Add a small exercise that works, to be rewritten. By default it joins the last lesson."""
    topic = re.sub(r"[ -]+", "_", topic.strip().lower())
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", topic) or keyword.iskeyword(topic):
        raise UsageError(
            f"'{topic}' cannot name an exercise and its function.",
            "Begin with a letter, as in running_mean. The number is chosen for you.",
        )
    with composed(folder) as course:
        lessons = Course(course.root).lessons
    if lesson_number is None:
        lesson_number = list(lessons)[-1]
    if lesson_number not in lessons:
        choice = f"Give --lesson one of {', '.join(map(str, lessons))}."
        raise UsageError(f"The course has no lesson {lesson_number}.", choice)
    # If an earlier command was stopped before it wrote the solution, this one finishes the job.
    own = [e for e in exercise_folders(folder) if e.topic != topic or _has_solution(e)]
    existing = [*exercise_folders(material_root()), *own]
    if clash := [each.name for each in existing if each.topic == topic]:
        raise UsageError(f"There is an exercise {clash[0]} already.", "Choose another name.")
    if not (free := sorted(set(OWN_NUMBERS) - {each.number for each in existing})):
        raise UsageError("The numbers 80 to 99 are all in use.", "Remove an exercise first.")
    name, lesson = f"{free[0]}_{topic}", lessons[lesson_number]
    words = {"number": free[0], "name": name, "topic": topic, "lesson_file": lesson.path.name}
    words |= {"title": topic.replace("_", " ").capitalize(), "lesson_title": lesson.title}
    places = {
        "task.md": f"exercises/{name}/README.md",
        "hints.md": f"exercises/{name}/hints.md",
        "starter.txt": f"exercises/{name}/{topic}.py",
        "checks.txt": f"exercises/{name}/test_{topic}.py",
        "wrong.txt": f"solutions/{name}/wrong/forgets_the_empty_list.py",
        "solution.txt": f"solutions/{name}/{topic}.py",
    }
    texts = {place: Template(read_text(TEMPLATES / each)) for each, place in places.items()}
    return _add(folder, {place: text.substitute(words).encode() for place, text in texts.items()})


def _has_solution(exercise: Exercise) -> bool:
    return any(exercise.solutions.glob(f"{exercise.topic}*"))


def copy_stock(folder: Path, wanted: str) -> list[Path]:
    """Copy a lesson, given its number, or a path of the material such as code/mpi_job.sh."""
    if not (folder / FILE).is_file():
        raise UsageError(f"{folder} is not a course.", "Make one: pilab course new DIR")
    is_number = wanted.isdecimal()
    files = {
        str(place): source.read_bytes()
        for place, source in pristine_files(material_root()).items()
        if (
            place.match(f"lessons/{wanted:0>2}_*.md") if is_number else place.is_relative_to(wanted)
        )
    }
    if not files:
        raise UsageError(
            f"pilab has no lesson {wanted}." if is_number else f"pilab has no {wanted}.",
            "Give a lesson's number, or a path as in a workspace, such as code/mpi_job.sh.",
        )
    return _add(folder, files)


def _add(folder: Path, files: dict[str, bytes]) -> list[Path]:
    """Write the files. Those that an interrupted command has written already are no obstacle."""
    paths = {folder / name: content for name, content in files.items()}
    there = [path for path in paths if path.exists() or path.is_symlink()]
    other = [path for path in there if not path.is_file() or path.read_bytes() != paths[path]]
    if other or len(there) == len(paths):
        raise UsageError(
            f"{(other or there)[-1]} is there already, so nothing was written.",
            "Edit it, or move it away first.",
        )
    for path, content in paths.items():
        if path not in there:
            write_whole(path, content)
    return list(paths)
