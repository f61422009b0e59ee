"""What the model finds in a page, and what it passes over."""

from pathlib import Path

import pytest

from pilab.base.reading import BadText
from pilab.course.exercises import Exercise, exercises_in
from pilab.course.lessons import Activity, Lesson
from pilab.course.model import Course
from pilab.course.routes import Route
from tests.support.commands import ROOT, python
from tests.support.courses import write_course

TEXT = """\
# Lesson 07: Ours

**Time:** 5 minutes

**Needs:** [one](01_a.md), and
[three](03_c.md)

## The race

Allow **30 minutes**.

<!-- not run: an example -->
```markdown
## Key points

**Predict:** This is only quoted.
```

**Predict:** Which?

- **A.** This,
  on two lines
- **B.** That

<details>
<summary>Answer</summary>

**B.** Because.

</details>

<details><summary>More</summary>

## Deep

```bash
ls
```

```text
a
```

</details>

<!-- not in notebooks -->
> [!TIP]
> Look.

## Key Points

- One
"""
LESSON = Lesson(Path("lessons/07_ours.md"), TEXT)


def test_a_lesson_has_its_facts_and_its_sections():
    assert (LESSON.number, LESSON.title, LESSON.minutes) == (7, "Ours", 5)
    assert LESSON.builds_on == [1, 3]
    assert Route("", (7,)).gaps({7: LESSON}) == [(7, 1), (7, 3)]
    assert [each.heading.title for each in LESSON.sections()] == ["The race", "Key Points"]
    assert LESSON.key_points.body == "- One"
    assert LESSON.activities == [Activity("The race", 30)]


def test_a_fold_is_one_part_and_a_comment_gives_notes_to_the_next():
    *_, answer, more, _, tip = LESSON.sections()[0].parts
    assert (answer.fold.summary, more.fold.summary) == ("Answer", "More")
    assert [part.kind for part in more.fold.parts] == ["heading", "fence", "fence"]
    assert (tip.callout, tip.notes) == ("TIP", {"not in notebooks": ""})
    assert [(block.folded, block.is_output, block.notes) for block in LESSON.blocks()] == [
        (False, False, {"not run": "an example"}),
        (True, False, {}),
        (True, True, {}),
    ]


@pytest.mark.parametrize(
    "text", [TEXT, TEXT.replace("</summary>\n\n**B.** Because.\n\n", "</summary>**B.** Because.")]
)
def test_a_prediction_has_its_options_and_its_answer(text):
    [asked] = Lesson(LESSON.path, text).predictions
    assert (asked.id, asked.text) == ("07.1", "Which?")
    assert asked.options == {"A": "This, on two lines", "B": "That"}
    assert (asked.right, asked.answer) == ("B", "**B.** Because.")


def test_a_prediction_with_no_answer_does_not_take_a_later_one():
    lesson = Lesson(LESSON.path, f"**Predict:** First?\n\n**Predict:** Second?\n\n{TEXT}")
    assert [each.right for each in lesson.predictions] == ["", "", "B"]


def test_the_quiz_follows_the_course(tmp_path):
    asked = "**Question:** Why?\n\n<details>\n\n(Lesson {})\n\n</details>\n\n"
    files = {
        "lessons/07_ours.md": TEXT,
        "docs/quiz.md": asked.format("01") + asked.format("07"),
    }
    course = Course(write_course(tmp_path, **files))
    assert [each.id for each in course.quiz] == ["quiz.2"]


def test_a_comment_in_a_hints_code_starts_no_new_hint(tmp_path):
    (tmp_path / "hints.md").write_text("## Hint 1\n\n```python\n## here\n```\n\n## Hint 2\n\nLast")
    assert Exercise(tmp_path).hints() == ["```python\n## here\n```", "Last"]


def test_files_in_a_wrong_encoding_neither_hide_an_exercise_nor_stop_a_reset(tmp_path):
    folder = tmp_path / "exercises/01_count_hits"
    folder.mkdir(parents=True)
    for name in ("README.md", "count_hits.py"):
        (folder / name).write_bytes("# Café".encode("cp1252"))
    [exercise] = exercises_in(tmp_path)
    assert not exercise.is_untouched()
    with pytest.raises(BadText, match="README.md is not UTF-8"):
        _ = exercise.title


def test_what_the_list_of_exercises_shows_is_found_without_a_parser():
    program = f"""
import pathlib, sys
from pilab.course.model import Course
course = Course(pathlib.Path({str(ROOT)!r}))
assert all(each.title and each.minutes for each in [*course.lessons.values(), *course.exercises])
assert "markdown_it" not in sys.modules
"""
    finished = python("-c", program)
    assert finished.ok, finished.stderr
