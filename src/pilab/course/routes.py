"""A route is a choice of lessons and exercises, in the order in which a course teaches them."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass

from pilab.course.lessons import Lesson


@dataclass(frozen=True)
class Route:
    title: str
    lessons: tuple[int, ...]
    exercises: tuple[int, ...] | None = None  # None gives time to all but the stretch ones.
    start: datetime.time = datetime.time(9)

    def gaps(self, lessons: Mapping[int, Lesson]) -> list[tuple[int, int]]:
        """Pairs of numbers: a lesson, and one that it builds on but that has not come before it."""
        return [
            (number, needed)
            for place, number in enumerate(self.lessons)
            for needed in lessons[number].builds_on
            if needed not in self.lessons[:place]
        ]
