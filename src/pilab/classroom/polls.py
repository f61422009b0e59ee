"""What an instructor can put to the vote: a lesson's predictions, and the quiz."""

from dataclasses import dataclass, field
from pathlib import Path

from pilab.course.model import Course
from pilab.course.questions import Question

BEFORE, AFTER = "before", "after"
SITTINGS = {BEFORE: "Quiz before the day", AFTER: "Quiz after the day"}


@dataclass(frozen=True)
class PollQuestion:
    """A question as it is stored with its votes and sent to learners. All texts are Markdown."""

    id: str
    text: str
    options: dict[str, str]
    right: str
    answer: str


@dataclass(frozen=True)
class Poll:
    """One prediction, or one sitting of the quiz."""

    id: str
    title: str
    questions: list[PollQuestion]
    pool: list[PollQuestion] = field(default_factory=list)  # A quiz is chosen from these.


def polls_in(root: Path) -> dict[str, Poll]:
    """The polls of a course, in its order."""
    course = Course(root)
    quiz = [_for_poll(question) for question in course.quiz if question.can_be_voted_on]
    predictions = [
        Poll(question.id, f"Lesson {lesson.number:02}: {lesson.title}", [_for_poll(question)])
        for lesson in course.lessons.values()
        for question in lesson.predictions
        if question.can_be_voted_on
    ]
    pool = [_for_poll(question) for question in course.quiz_pool]
    before, after = (Poll(name, title, quiz, pool) for name, title in SITTINGS.items())
    return {poll.id: poll for poll in [before, *predictions, after] if poll.questions}


def _for_poll(question: Question) -> PollQuestion:
    options = dict(question.options)
    return PollQuestion(question.id, question.text, options, question.right, question.answer)
