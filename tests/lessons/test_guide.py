"""The named courses keep their rules, and the guide, the index and the README agree with them."""

import re
from itertools import groupby

import pytest

from pilab.course.model import Course
from pilab.course.named_courses import NAMED, NAMES
from pilab.course.overlay.compose import composed
from pilab.course.routes import Route
from pilab.course.timetable import timetable_of
from tests.lessons import timetables
from tests.lessons.timetables import COURSE, EXERCISES, ROUTES, TIMETABLES
from tests.support.commands import ROOT

GUIDE, OTHERS = (path.read_text() for path in timetables.PAGES)
INDEX = timetables.INDEX.read_text()
LESSONS = COURSE.lessons
DAYS_AND_HOURS = {
    "half-day": (1, 4),
    "full-day": (1, 8.5),
    "own-program": (1, 8.5),
    "two-days": (2, 8.5),
}
each_course = pytest.mark.parametrize("name", NAMES)
each_lesson = pytest.mark.parametrize("number", LESSONS)


def numbers_in(text):
    """Two-digit numbers, with `16 to 19` spelt out."""
    spans = re.findall(r"(\d\d)(?: to (\d\d))?", text)
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]


def done_within(lesson):
    """The exercises that a lesson stops for, before its list of them."""
    body = re.split(r"\n## (?:Practi[sc]e|Exercises)", lesson.text)[0]
    return {int(number) for number in re.findall(r"\]\(\.\./exercises/(\d\d)_", body)}


def test_every_named_course_has_a_folder_and_a_timetable_that_is_up_to_date():
    assert {path.name for path in NAMED.iterdir()} == set(NAMES)
    pages, fix = GUIDE + OTHERS, "python -m tests.lessons.timetables"
    assert tuple(re.findall(r"<!-- timetable: (\S+) -->\n\| Start", pages)) == NAMES
    assert timetables.with_fresh_timetables(pages.replace("| 09:00 |", "| 08:00 |")) == pages, fix
    assert timetables.with_fresh_exercises(INDEX) == INDEX, fix


@each_course
def test_a_course_fits_its_name_with_regular_pauses_and_much_own_work(name):
    timetable, (days, hours) = TIMETABLES[name], DAYS_AND_HOURS[name]
    assert timetable.slots[-1].day == days
    assert max(slot.end for slot in timetable.slots) <= (9 + hours) * 60
    assert timetable.own_work_share >= 0.45
    runs = groupby(timetable.slots, lambda slot: slot.what in ("Break", "Lunch", "End"))
    assert max(sum(slot.minutes for slot in run) for _, run in runs) <= 90


def test_the_half_day_has_well_over_an_hour_of_mpi():
    slots = TIMETABLES["half-day"].slots
    assert slots[-1].end - next(slot.start for slot in slots if "MPI" in slot.what) >= 75


@each_course
def test_a_course_has_prerequisites_first_and_the_exercises_of_its_lessons(name):
    lessons, exercises = ROUTES[name].lessons, ROUTES[name].exercises
    assert not ROUTES[name].gaps(LESSONS)
    assert {EXERCISES[number].lesson_number for number in exercises} <= set(lessons)
    assert set().union(*(done_within(LESSONS[number]) for number in lessons)) <= set(exercises)


@each_course
def test_a_courses_quiz_is_short_and_runs_from_its_first_lessons_to_its_last(name):
    with composed(NAMED / name) as made:
        quiz = Course(made.root).quiz
    lessons = ROUTES[name].lessons
    asked = [lesson for question in quiz for lesson in question.lessons]
    assert 8 <= len(quiz) <= 10 and all(question.can_be_voted_on for question in quiz)
    assert asked == sorted(asked, key=lessons.index)
    assert asked[0] in lessons[:3] and asked[-1] == lessons[-1]
    assert len(set(asked)) >= min(10, len(lessons) - 1)


def test_the_guide_stays_one_page():
    assert len(re.findall(r"\S*\w\S*", re.sub(r"\]\(.*?\)", "", GUIDE))) < 800


def test_the_contest_has_its_time():
    slots = timetable_of(COURSE, Route("", (13,))).slots
    assert [slot.minutes for slot in slots if "contest" in slot.what] == [30]


def test_every_other_lesson_is_given_a_place_after_what_it_needs():
    rows = re.findall(r"^\| \[(\d\d).*?\| (.*?) \|", OTHERS, re.MULTILINE)
    timetabled = {number for choice in ROUTES.values() for number in choice.lessons}
    assert {int(number) for number, _ in rows} == set(LESSONS) - timetabled
    for number, after in rows:
        assert max(numbers_in(after)) == max(LESSONS[int(number)].builds_on)


@each_lesson
def test_the_notes_name_only_sections_files_and_exercises_that_are_there(number):
    lesson = LESSONS[number]
    advice = COURSE.advice_on(lesson)
    assert advice.heading.title == f"{number:02} {lesson.title}"
    notes = advice.body
    labels = ["Type live", "Expect them to think", "Ask", "To catch up"]
    assert re.findall(r"^- \*\*(.+?):\*\*", notes, re.MULTILINE) in (labels, labels[:3])
    for heading in re.findall(r"(?<!\*)\*([^*\n]+)\*(?!\*)", notes):
        assert f"\n## {heading}\n" in lesson.text
    own_files = {path.name for path in ROOT.glob(f"code/lesson{number:02}/**/*")}
    for name in re.findall(r"[\w/]+\.(?:py|sh)\b", notes):
        assert name in lesson.text or name in own_files or (ROOT / name).is_file()
    for exercise in re.findall(r"(?:[Ee]xercises?|hint|solution) (\d\d)", notes):
        assert EXERCISES[int(exercise)].lesson == lesson.path.stem


def test_the_index_gives_each_lessons_title_and_needs_in_number_order():
    rows = re.findall(r"^\| \[(\d\d) (.+?)\]\(.+?\) \|.+?\|(.*?)\|", INDEX, re.MULTILINE)
    assert [(int(number), title, numbers_in(needs)) for number, title, needs in rows] == [
        (number, lesson.title, lesson.builds_on) for number, lesson in sorted(LESSONS.items())
    ]


def test_the_readme_counts_the_course():
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert f"{len(LESSONS)} lessons, and {len(EXERCISES)} exercises" in readme


def test_the_manuals_index_lists_every_page_once():
    listed = re.findall(r"\]\(([\w-]+\.md)\)", (ROOT / "docs/index.md").read_text())
    assert sorted([*listed, "index.md"]) == sorted(path.name for path in ROOT.glob("docs/*.md"))
