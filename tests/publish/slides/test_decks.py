"""The format of a deck, the stock decks' references, and the plain deck."""

import re
import shutil

import pytest

from pilab.course.exercises import Exercise
from pilab.course.model import Course
from pilab.course.overlay.compose import composed
from pilab.course.overlay.trimming import trim
from pilab.course.slides.deck import deck_of
from pilab.course.slides.references import STOCK_DECKS
from pilab.course.slides.shown import Listing, ShownLine
from pilab.course.syllabus import syllabus_of
from pilab.publish.site.build import site_of
from tests.publish.slides.look import whole_decks
from tests.publish.slides.standard import faults_in_writing
from tests.support.commands import ROOT
from tests.support.courses import SITE, write_course

LESSON = """# Lesson 80: Ours

**Question:** Why?

**Time:** 5 minutes

## Guess

Some prose.

```python
one = 1
two = "<b>"
three = 3
```

**Predict:** Which?

- **A.** This
- **B.** That

<details>
<summary>Answer</summary>

**B.** Because. And more.

</details>

## Run

```bash
run first
```

```text
took 1.5 s
...
done
```

Once more:

```bash
run first
```

```text
again
```

| Name | Meaning |
|---|---|
| a | kept |
| b | dropped |

![Bars](figures/a.png)

## Key points

- Remember.

Next: another lesson.
"""


def write_material(root, script=None, lesson=LESSON, name="80_ours.md"):
    for folder in ("decks", "figures"):
        (root / "lessons" / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(ROOT / "lessons/figures/02_profile.png", root / "lessons/figures/a.png")
    (root / "lessons/index.md").write_text("# Home")
    (root / "lessons" / name).write_text(lesson)
    if script is not None:
        (root / "lessons/decks" / name).write_text(script)
    return root


def decks_in(root):
    course, syllabus = Course(root), syllabus_of(root)
    return {number: deck_of(course, each, syllabus) for number, each in course.lessons.items()}


@pytest.fixture
def deck(tmp_path):
    return lambda *args, **options: decks_in(write_material(tmp_path, *args, **options)).popitem()[
        1
    ]


def shown_in(deck, kind):
    return [each for slide in deck.slides for each in slide.shown if isinstance(each, kind)]


def test_every_reference_of_every_stock_deck_holds():
    decks = whole_decks(Course(ROOT)).values()
    assert [fault for deck in decks for fault in faults_in_writing(deck)] == []
    assert {deck.script for deck in decks if deck.script} == set(STOCK_DECKS.glob("*.md"))


def test_stock_references_survive_new_timings_and_rewrapped_prose(tmp_path):
    for name in ("code", "exercises", "solutions"):
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "lessons").mkdir()
    for lesson in Course(ROOT).lessons.values():
        text = lesson.text
        for block in lesson.blocks():
            if block.is_output and block.notes.keys() & {"timings", "numbers"}:
                retimed = re.sub(r"\d+\.\d{1,4}(?!\d)", "7.7", block.content)
                text = text.replace(block.content, retimed)
        for part in lesson.parts:
            if part.kind == "paragraph" and not part.label:
                text = text.replace(f"\n{part.text}\n", f"\n{' '.join(part.text.split())}\n")
        (tmp_path / "lessons" / lesson.path.name).write_text(text)
    assert [deck.fault for deck in decks_in(tmp_path).values() if deck.fault] == []


@pytest.mark.slow
def test_decks_follow_a_course_into_a_workspace_and_add_no_file_to_it(tmp_path):
    settings = SITE.replace("[0, 2, 1, 5, 7]", f"{list(Course(ROOT).lessons)}\nexercises = [4]")
    with composed(write_course(tmp_path, settings.replace(', "blue"', ""))) as course:
        trim(course.root, course.own)
        decks = decks_in(course.root)
        assert [deck.fault for deck in decks.values() if deck.fault] == []
        assert decks[2].script.parent == STOCK_DECKS and not list(course.root.rglob("decks"))
        assert [each.number for d in decks.values() for each in shown_in(d, Exercise)] == [4]


def test_lines_are_chosen_marked_and_cut_by_their_words(deck):
    made = deck("## T\n\n@code two =\nshow: one .. three\nhide: two\nmark: three\ncut: = 1")
    rows = [ShownLine("one …"), ShownLine("three = 3", is_marked=True, follows_gap=True)]
    assert shown_in(made, Listing) == [Listing("Python", "python", rows)]


def test_output_is_found_by_its_command_and_shows_where_lines_are_left_out(deck):
    made = deck("## T\n\n@output run first\nafter: ## Run\n\n@output run first\nafter: Once more")
    first, second = shown_in(made, Listing)
    assert first.rows == [ShownLine("took 1.5 s"), ShownLine("done", follows_gap=True)]
    assert second.rows == [ShownLine("again")]


def test_a_table_keeps_its_head_and_an_answer_can_stop_early(deck):
    made = deck("## T\n\n@text Meaning\nshow: kept\n\n@predict Which\nuntil: And")
    table, question = made.slides[1].shown
    assert table.markdown == "| Name | Meaning |\n|---|---|\n| a | kept |"
    assert (question.id, question.answer.strip()) == ("80.1", "**B.** Because.")


@pytest.mark.parametrize(
    ("until", "kept"),
    [("Third", "- First\n- Second, and\n  more."), ("and more", "- First\n- Second,")],
)
def test_an_answer_that_stops_early_is_still_a_list(deck, until, kept):
    lesson = LESSON.replace("**B.** Because. And more.", "- First\n- Second, and\n  more.\n- Third")
    (question,) = deck(f"## T\n\n@predict Which\nuntil: {until}", lesson).slides[1].shown
    assert question.answer.strip() == kept


@pytest.mark.parametrize(
    ("gap", "beside", "left"), [(50, "", 50), (90, "", 2), (20, "@right", 20), (50, "@right", 2)]
)
def test_a_table_of_output_is_closed_up_if_it_is_too_wide_for_its_column(deck, gap, beside, left):
    lesson = LESSON.replace("again", f"a{' ' * gap}1\nb{' ' * gap}2")
    made = deck(f"## T\n\n@output run first\nafter: Once more\n\n{beside}\n\nText.", lesson)
    rows = shown_in(made, Listing)[0].rows
    assert [row.text for row in rows] == [f"a{' ' * left}1", f"b{' ' * left}2"]


def test_a_row_with_an_empty_cell_stays_in_line_with_a_full_one(deck):
    table = ["1111 " * 9 + "end", "2222    - " + "2222 " * 7 + "end"]
    lesson = LESSON.replace("again", "\n".join(table))
    made = deck("## T\n\n@output run first\nafter: Once more\n\n@right\n\nText.", lesson)
    assert [row.text for row in shown_in(made, Listing)[0].rows] == table


def test_columns_pauses_and_notes(deck):
    script = "## T\n\na\n\n@left\n\nb\n\n@right\n\n@pause\n\nc\n\n@below\n\nd\n\n@notes\n\ne"
    slide = deck(script).slides[1]
    layout = [[[(p.shown.markdown, p.step) for p in c] for c in band] for band in slide.bands]
    assert layout == [[[("a", 0)]], [[("b", 0)], [("c", 1)]], [[("d", 1)]]]
    assert [note.markdown for note in slide.notes] == ["e"]


@pytest.mark.parametrize(
    ("directive", "cause"),
    [
        ("@code four", "has 0 matches"),
        ("@code run first", "has 2 matches"),
        ("@code one\nshow: four", "no line has `four`"),
        ("@code one\nshow: three .. one", "no line has `three .. one`"),
        ("@code one\nshow: one\nmark: two", "no line has `two`"),
        ("@code one\nhide: =", "no line is left"),
        ("@code one\nshwo: one", "no option of @code"),
        ("@output one", "has 0 matches"),
        ("@figure b.png", "has 0 matches"),
        ("@file code/../lessons/index.md", "not a file in code/"),
        ("@predict Who", "0 predictions"),
        ("@exercise none", "no exercise `none`"),
        ("@steps none\nstep: a", "needs one of"),
        ("@cod one", "is not one of"),
        ("@code", "needs some words"),
        ("Look:\n@code one", "an empty line above"),
    ],
)
def test_a_broken_reference_is_named_with_its_line_and_gives_the_plain_deck(deck, directive, cause):
    plain = deck().slides
    made = deck(f"## T\n\n{directive}")
    assert made.fault.startswith("80_ours.md, line 3: ") and cause in made.fault
    assert made.slides == plain


def write_exercise(root):
    shutil.copytree(ROOT / "exercises/01_count_hits", root / "exercises/01_count_hits")
    task = root / "exercises/01_count_hits/README.md"
    task.write_text(task.read_text().replace("01_estimating_pi", "80_ours"))


def test_a_stock_deck_may_leave_no_prediction_or_exercise_to_a_plain_slide(deck, tmp_path):
    write_exercise(tmp_path)
    prediction, exercise = faults_in_writing(deck("## T\n\nText."))
    assert "@predict" in prediction and "@exercise count_hits" in exercise
    assert not faults_in_writing(deck("## T\n\n@predict Which\n\n@exercise count_hits"))


def test_a_lesson_with_no_slides_gets_a_plain_deck_that_says_so(tmp_path):
    write_exercise(tmp_path)
    page = site_of(write_material(tmp_path)).files["slides/80_ours.html"].decode()
    title, asked, figure, exercise, points = page.split("<section")[1:]
    assert "Why?" in title and "have only the lesson's figures" in title
    assert "three" in asked and "Because" in asked.partition("answer fragment")[2]
    assert "figures/a.png" in figure and "pilab check count_hits" in exercise
    assert "Remember." in points and "Next:" not in page and "Some prose" not in page


def test_only_the_fault_of_a_courses_own_deck_is_reported(tmp_path):
    write_material(tmp_path, name="02_profiling.md")
    site = site_of(write_material(tmp_path, "## T\n\n@code four"))
    assert b"have only the lesson" in site.files["slides/02_profiling.html"]
    assert [problem.partition(",")[0] for problem in site.problems] == ["80_ours.md"]


def test_code_stays_text_and_a_file_saved_on_windows_reads_the_same(tmp_path):
    write_material(tmp_path, "\ufeff## T\r\n\r\n@code one\r\nshow: two\r\n")
    page = site_of(tmp_path).files["slides/80_ours.html"].decode()
    assert "&lt;b&gt;" in page and "three" not in page


@pytest.mark.parametrize(
    "lesson", ["", "No title.", "# T\n\n## Empty", "# T\n\n<details>\n\nNever shut"]
)
def test_an_unfinished_lesson_still_has_a_deck(deck, lesson):
    assert len(deck(lesson=lesson).slides) == 1
