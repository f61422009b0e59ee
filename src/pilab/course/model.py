"""The course as one typed model. Each piece is read when it is first asked for, and only once."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pilab.course.document import Document, Section, read_document
from pilab.course.exercises import Exercise, exercises_in
from pilab.course.lessons import Lesson, lessons_in
from pilab.course.material import INSTRUCTOR_ONLY
from pilab.course.questions import Question, questions_of, spread_over

QUIZ, GUIDE, NOTES = INSTRUCTOR_ONLY


@dataclass(frozen=True)
class Course:
    """The material in `root`, which is a workspace, the stock material or a composed course."""

    root: Path

    @cached_property
    def lessons(self) -> dict[int, Lesson]:
        """The lessons by their number, in the order of teaching."""
        by_number: dict[int, Lesson] = {}
        for lesson in lessons_in(self.root):
            by_number.setdefault(lesson.number, lesson)  # A learner's copy of one comes later.
        return by_number

    @cached_property
    def exercises(self) -> list[Exercise]:
        return exercises_in(self.root)

    def exercises_of(self, lesson: Lesson) -> list[Exercise]:
        return [each for each in self.exercises if each.lesson == lesson.name]

    @cached_property
    def quiz_pool(self) -> list[Question]:
        """The quiz's questions, apart from those whose lesson the course leaves out."""
        questions = questions_of(self._optional(QUIZ), "Question", "quiz")
        return [each for each in questions if each.lessons <= self.lessons.keys()]

    @cached_property
    def quiz(self) -> list[Question]:
        """The questions that are asked: all of the pool, or as many as its **Length:** states."""
        if length := re.search(r"\d+", self._optional(QUIZ).fact("Length")):
            return spread_over(list(self.lessons), self.quiz_pool, int(length[0]))
        return self.quiz_pool

    @cached_property
    def notes_page(self) -> Document:
        """The page of notes on the lessons. A course's own guide may hold them instead."""
        guide = self._optional(GUIDE)
        has_notes = any(re.match(r"\d\d ", each.heading.title) for each in guide.sections(3))
        return guide if has_notes else self._optional(NOTES)

    def advice_on(self, lesson: Lesson) -> Section | None:
        """The section `NN Title` of the notes on the lessons."""
        sections = [*self.notes_page.sections(2), *self.notes_page.sections(3)]
        start = f"{lesson.number:02} "
        return next((each for each in sections if each.heading.title.startswith(start)), None)

    def _optional(self, name: Path | str) -> Document:
        """A page that is missing reads as an empty one."""
        path = self.root / name
        return read_document(path) if path.is_file() else Document(path, "")
