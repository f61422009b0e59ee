"""Writes the manual's timetables and the index's exercises afresh, from the named courses.

python -m tests.lessons.timetables
"""

import re

from pilab.course.model import Course
from pilab.course.named_courses import NAMED, NAMES
from pilab.course.overlay.settings import read_settings
from pilab.course.timetable import link_to_task, timetable_of
from tests.support.commands import ROOT

PAGES = [ROOT / name for name in ("docs/instructor-guide.md", "docs/timetables.md")]
INDEX = ROOT / "lessons/index.md"
COURSE = Course(ROOT)
EXERCISES = {each.number: each for each in COURSE.exercises}
ROUTES = {name: read_settings(NAMED / name, COURSE.lessons, EXERCISES).route for name in NAMES}
TIMETABLES = {name: timetable_of(COURSE, route) for name, route in ROUTES.items()}


def with_fresh_timetables(page):
    """A timetable is a table and one sentence, under a comment that names its course."""
    old = r"(<!-- timetable: (\S+) -->\n)(?:\| Start .*\n(?:\|.*\n)+\n.*\n)?"
    return re.sub(old, lambda found: found[1] + TIMETABLES[found[2]].as_markdown(), page)


def with_fresh_exercises(index):
    """The core lessons have the half day's exercises, and the others all but the stretch ones."""
    core = ROUTES["half-day"]

    def row(found):
        lesson = COURSE.lessons[int(found[2])]
        planned = [each for each in COURSE.exercises_of(lesson) if not each.is_stretch]
        if lesson.number in core.lessons:
            planned = [each for each in planned if each.number in core.exercises]
        title = f"[{lesson.number:02} {lesson.title}]({lesson.path.name})"
        return f"| {title} |{found[3]}| {'; '.join(map(link_to_task, planned))} |"

    return re.sub(r"^\| (\[(\d\d) .*?) \|([^|]*\|[^|]*)\|.*", row, index, flags=re.MULTILINE)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(with_fresh_timetables(path.read_text()))
    INDEX.write_text(with_fresh_exercises(INDEX.read_text()))
    for name, timetable in TIMETABLES.items():
        ends = [f"{s.start // 60}:{s.start % 60:02}" for s in timetable.slots if s.what == "End"]
        print(f"{name}: ends {', '.join(ends)}; {timetable.own_work_share:.1%} own work")
