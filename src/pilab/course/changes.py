"""Shows how the solution of an exercise differs from its starter."""

import difflib

from pilab.base.reading import read_text
from pilab.course.exercises import Exercise


def changes_made(exercise: Exercise) -> str:
    """Make a diff, since the few changed lines of a large package would be hard to find."""
    before = exercise.files_of(exercise.starter)
    lines: list[str] = []
    for place, source in exercise.files_of(exercise.solution).items():
        old = read_text(before[place]) if place in before else ""
        name = str(place.relative_to(exercise.folder))
        lines += difflib.unified_diff(
            old.splitlines(keepends=True), read_text(source).splitlines(keepends=True), name, name
        )
    return "".join(lines)
