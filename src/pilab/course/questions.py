"""The questions that a class can vote on: a lesson's predictions, and the quiz."""

import re
from dataclasses import dataclass
from itertools import groupby, zip_longest

from pilab.course.document import Document, Prompt

_OPTION = re.compile(r"^ *[-*+] +\*\*([A-H])\.\*\* +(.+(?:\n +(?![-*+] )\S.*)*)", re.MULTILINE)
_RIGHT = re.compile(r"\*\*([A-H])\.\*\*")
_LESSON = re.compile(r"\(Lesson (\d+)\)", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """A question with its answer. All the texts are Markdown."""

    id: str  # "02.1" is the first prediction of lesson 02, and "quiz.1" the quiz's first question.
    text: str
    options: dict[str, str]  # There are none where the answer is in the learner's own words.
    right: str  # This is the letter with which the answer opens.
    answer: str

    @property
    def can_be_voted_on(self) -> bool:
        return self.right in self.options

    @property
    def lessons(self) -> set[int]:
        """The lessons that teach it, which the answer names as in "(Lesson 02)"."""
        return {int(number) for number in _LESSON.findall(self.answer)}


def questions_of(page: Document, label: str, prefix: str) -> list[Question]:
    """A question for each paragraph with this label. Their ids start with the prefix."""
    prompts = (each for each in page.prompts(label) if each.parts and each.parts[0].label == label)
    return [_question(f"{prefix}.{number}", each, page) for number, each in enumerate(prompts, 1)]


def spread_over(lessons: list[int], questions: list[Question], most: int) -> list[Question]:
    """Choose a first question on each lesson, then a second, and so on, in the lessons' order.

    When there is no room for a whole round, its questions are taken at even steps.
    """

    def place(question: Question) -> int:
        return max(map(lessons.index, question.lessons), default=0)

    ordered = sorted(questions, key=place)
    chosen: list[Question] = []
    for turn in zip_longest(*(list(group) for _, group in groupby(ordered, place))):
        offered = [each for each in turn if each]
        room = min(most - len(chosen), len(offered))
        chosen += [offered[-1 - step * len(offered) // room] for step in range(room)]
    return [each for each in ordered if each in chosen]


def _question(name: str, prompt: Prompt, page: Document) -> Question:
    first, last = prompt.parts[0], prompt.parts[-1]
    asked = "\n".join(page.text.split("\n")[first.lines.start : last.lines.stop])
    found = list(_OPTION.finditer(asked))
    labelled = asked[: found[0].start()] if found else first.text
    options = {option[1]: " ".join(option[2].split()) for option in found}
    answer = prompt.answer.fold.body if prompt.answer and prompt.answer.fold else ""
    right = _RIGHT.match(answer)
    text = labelled.partition(":**")[2].strip()
    return Question(name, text, options, right[1] if right else "", answer)
