import pytest

from pilab.base.errors import UsageError
from pilab.course.document import read_document
from pilab.course.lessons import lessons_in
from pilab.course.model import QUIZ
from pilab.course.overlay.proofreading import proofread
from pilab.course.questions import questions_of
from tests.support.commands import ROOT


@pytest.mark.parametrize("lesson", lessons_in(ROOT), ids=lambda lesson: lesson.path.stem)
def test_every_prediction_has_its_answer_and_one_can_be_voted_on(lesson):
    questions = lesson.predictions
    assert len(questions) == lesson.text.count("**Predict:**")
    assert all(each.answer for each in questions)
    assert all(each.can_be_voted_on for each in questions if each.options)
    is_only_set_up = lesson.number == 0
    assert is_only_set_up or any(each.options for each in questions)


def test_every_question_of_the_quiz_can_be_voted_on():
    quiz = questions_of(read_document(ROOT / QUIZ), "Question", "quiz")
    assert len(quiz) == (ROOT / QUIZ).read_text().count("\n**Question:**") > 0
    assert all(each.can_be_voted_on and each.lessons for each in quiz)
    proofread(ROOT / QUIZ)


@pytest.mark.parametrize(
    "start", ["\x1b[1m**Question:**", "**Question**:", "> **Question:**", "Next.\n**Question:**"]
)
def test_a_question_that_would_be_lost_is_refused(tmp_path, start):
    (tmp_path / "docs").mkdir()
    (tmp_path / QUIZ).write_text(f"# Quiz\n\n{start} Why?\n")
    with pytest.raises(UsageError, match="would not be read as a question"):
        proofread(tmp_path / QUIZ)
