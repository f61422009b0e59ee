"""Which exercises a course has time for. The tables of its index link to them."""

import re
from dataclasses import dataclass
from pathlib import Path

from pilab.course.document import skim_document
from pilab.course.exercises import Exercise, exercises_in
from pilab.course.lessons import INDEX


@dataclass(frozen=True)
class Stage:
    """The exercises of one section of the index. A course with a timetable is a single stage."""

    title: str
    exercises: list[Exercise]


@dataclass(frozen=True)
class Syllabus:
    exercises: list[Exercise]  # These are all that there are, in the order of teaching.
    stages: list[Stage]

    @property
    def extras(self) -> list[Exercise]:
        """The exercises that the course has no time for, with the stretch ones last."""
        extras = [each for each in self.exercises if not self.stage_of(each)]
        return sorted(extras, key=lambda each: each.is_stretch)

    def stage_of(self, exercise: Exercise) -> Stage | None:
        return next((stage for stage in self.stages if exercise in stage.exercises), None)

    def stage_around(self, exercise: Exercise | None) -> Stage:
        """The stage in which a learner on this exercise is, even if it is an extra."""
        before = (
            self.exercises[: self.exercises.index(exercise) + 1] if exercise else self.exercises
        )
        return next(filter(None, map(self.stage_of, reversed(before))), self.stages[0])


def syllabus_of(root: Path) -> Syllabus:
    """If the index links to no exercise, all but the stretch ones are planned."""
    exercises = exercises_in(root)
    text = skim_document(root / INDEX).text if (root / INDEX).is_file() else ""
    stages = []
    for section in re.split(r"^#+ ", text, flags=re.MULTILINE):
        rows = "\n".join(re.findall(r"^ *\|.*", section, re.MULTILINE))
        if linked := [each for each in exercises if f"exercises/{each.name}/" in rows]:
            stages.append(Stage(section.partition("\n")[0].strip(), linked))
    if len(stages) > 1:
        return Syllabus(exercises, stages)
    planned = stages[0].exercises if stages else [each for each in exercises if not each.is_stretch]
    return Syllabus(exercises, [Stage("Your course", planned)])
