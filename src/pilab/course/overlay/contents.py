"""The pages that follow from a course's choice: its index, and its lessons' lists of exercises."""

import re
from pathlib import Path

from pilab.base.reading import read_text
from pilab.base.storage import write_whole
from pilab.course.exercises import exercises_in
from pilab.course.lessons import INDEX, read_lesson
from pilab.course.model import Course
from pilab.course.routes import Route
from pilab.course.timetable import timetable_of

AT_HAND = """\
Keep the [cheat sheet](cheat_sheet.md) and the [glossary](glossary.md) open.
[Workspaces and exercises](../docs/learning.md) explains pilab's commands. When something goes
wrong, look for the message in [Troubleshooting](../docs/troubleshooting.md)."""


def write_index(root: Path, route: Route, has_welcome: bool) -> None:
    """The order of its table is the order of the course, for everything that reads the material.

    An instructor's welcome is in the index's place already, with its links fixed.
    """
    course = Course(root)
    parts = [f"# {_as_text(route.title)}"]
    if has_welcome:
        parts.append(re.sub(r"\A\s*# .*", "", read_text(root / INDEX)).strip())
    rows = ["| Lesson | The question |", "|---|---|"]
    for number in route.lessons:
        lesson = course.lessons[number]
        rows.append(f"| [{number:02} {lesson.title}]({lesson.path.name}) | {lesson.question} |")
    parts += ["\n".join(rows), AT_HAND, "## Timetable", timetable_of(course, route).as_markdown()]
    write_whole(root / INDEX, "\n\n".join(parts).encode())


def _as_text(title: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$#&|]", r"\\\g<0>", title)


def add_exercise_links(root: Path) -> None:
    """A course may add an exercise to a stock lesson without keeping a copy of the lesson."""
    for exercise in exercises_in(root):
        path = root / "lessons" / f"{exercise.lesson}.md"
        link = f"../exercises/{exercise.name}/README.md"
        if path.is_file() and link not in (lesson := read_lesson(path)).text:
            item = f"- [Exercise {exercise.number:02}: {exercise.title}]({link})"
            if exercise.is_stretch:
                item += " (stretch)"
            lines = lesson.text.split("\n")
            end = lesson.key_points.lines.start if lesson.key_points else len(lines)
            body, rest = "\n".join(lines[:end]), "\n".join(lines[end:])
            write_whole(path, f"{body.rstrip()}\n\n{item}\n\n{rest}".encode())
