"""A lesson, and the order in which the lessons are taught."""

import re
from dataclasses import dataclass
from pathlib import Path

from pilab.base.reading import read_text
from pilab.course.document import PREDICT, Document, Section, number_in, skim_document
from pilab.course.links import targets_in
from pilab.course.questions import Question, questions_of

INDEX = "lessons/index.md"

_ALLOW = re.compile(r"Allow \*\*(\d{1,4}) minutes\*\*", re.IGNORECASE)


@dataclass(frozen=True)
class Activity:
    """A section that opens with "Allow **N minutes**", such as a contest."""

    title: str
    minutes: int


class Lesson(Document):
    """The page lessons/NN_topic.md."""

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int:
        return int(self.name.partition("_")[0])

    @property
    def question(self) -> str:
        return self.fact("Question")

    @property
    def builds_on(self) -> list[int]:
        """The lessons to take first: those that its **Needs:** paragraph links to."""
        linked = targets_in(self.fact("Needs"), self.path)
        numbers = (number_in(path.name) for path in linked if path.suffix == ".md")
        return [number for number in numbers if number is not None]

    @property
    def needs(self) -> list[str]:
        """What the lesson needs beyond a plain install, from <!-- needs: a, b -->."""
        found = re.search(r"<!-- *needs:(.*?)-->", self.text)
        return found[1].replace(",", " ").split() if found else []

    @property
    def predictions(self) -> list[Question]:
        return questions_of(self, PREDICT, f"{self.number:02}")

    @property
    def key_points(self) -> Section | None:
        found = (s for s in self.sections() if s.heading.title.lower().startswith("key points"))
        return next(found, None)

    @property
    def activities(self) -> list[Activity]:
        return [
            Activity(section.heading.title, int(found[1]))
            for section in self.sections()
            if (found := _ALLOW.match(section.body))
        ]


def read_lesson(path: Path) -> Lesson:
    return Lesson(path, read_text(path))


def lesson_paths(root: Path) -> list[Path]:
    """The lessons' files, as lessons/index.md lists them. Any others follow, by number."""
    listed = skim_document(root / INDEX).listed() if (root / INDEX).is_file() else []
    places = {path.name: place for place, path in enumerate(listed)}
    paths = sorted(filter(Path.is_file, root.glob("lessons/[0-9][0-9]_*.md")))
    return sorted(paths, key=lambda path: places.get(path.name, len(listed)))


def lessons_in(root: Path) -> list[Lesson]:
    """The lessons of a workspace, or of the material, in the order of teaching."""
    return [read_lesson(path) for path in lesson_paths(root)]
