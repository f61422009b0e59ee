import datetime
import itertools
import random

import pytest

from pilab.course.model import Course
from pilab.course.routes import Route
from pilab.course.timetable import QUESTIONS, timetable_of
from tests.support.commands import ROOT


def write_lessons(root, minutes, body=""):
    (root / "lessons").mkdir(exist_ok=True)
    for number, each in enumerate(minutes):
        text = f"# Lesson {number:02}: Topic\n\n**Time:** {each} minutes\n\n{body}"
        (root / f"lessons/{number:02}_topic.md").write_text(text)


def planned(root, minutes, hour=9, body=""):
    write_lessons(root, minutes, body)
    return timetable_of(Course(root), Route("", range(len(minutes)), start=datetime.time(hour)))


def shape(timetable):
    """L for a lesson, b for a break, _ for lunch and . for the end of a day."""
    signs = {"Break": "b", "Lunch": "_", "End": ".", QUESTIONS: ""}
    return "".join(signs.get(slot.what, "L") for slot in timetable.slots)


@pytest.mark.parametrize(
    ("minutes", "hour", "expected"),
    [
        pytest.param([28] * 3, 9, "LLL.", id="a short course has no pause"),
        pytest.param([28] * 4, 9, "LLbLL.", id="a break is in the middle, not before the last"),
        pytest.param([38] * 6, 9, "LLbLLbLL.", id="half a day has no lunch"),
        pytest.param([43] * 8, 9, "LLbLL_LLbLL.", id="a full day"),
        pytest.param([43] * 16, 9, "LLbLL_LLbLL.LLbLL_LLbLL.", id="two days are alike"),
        pytest.param([43] * 8, 13, "LLbLL.LLbLL.", id="an afternoon does not run into the night"),
        pytest.param([43] * 4, 19, "LL.LL.", id="evenings"),
        pytest.param([600, 10], 9, "L.L.", id="a lesson longer than a day"),
    ],
)
def test_pauses_and_days(tmp_path, minutes, hour, expected):
    # Equal lessons can be cut in several equally good ways.
    def stretches(text):
        return [sorted(part.split("b")) for day in text.split(".") for part in day.split("_")]

    assert stretches(shape(planned(tmp_path, minutes, hour))) == stretches(expected)


@pytest.mark.parametrize("seed", range(25))
def test_any_course_keeps_its_order_and_humane_hours(tmp_path, seed):
    choose = random.Random(seed)
    minutes = [choose.randint(10, 88) for _ in range(choose.randint(1, 24))]
    hour = choose.choice([8, 9, 9, 10, 13, 18])
    slots = planned(tmp_path, minutes, hour).slots
    assert [slot.minutes for slot in slots if slot.lesson] == minutes
    assert sum(slot.minutes for slot in slots if slot.what == QUESTIONS) == 2 * len(minutes)
    for _, of_day in itertools.groupby(slots, lambda slot: slot.day):
        day = list(of_day)
        assert [slot.start for slot in day] == [60 * hour] + [slot.end for slot in day[:-1]]
        length = day[-1].end - 60 * hour
        assert length <= 510 and day[-1].end <= 22 * 60
        lunches = [slot.start for slot in day if slot.what == "Lunch"]
        spans_lunchtime = hour <= 10 and day[-1].end > 14 * 60 and length > 270
        assert spans_lunchtime <= len(lunches) <= (length > 270)
        assert all(11 * 60 + 30 <= lunch <= 14 * 60 for lunch in lunches)
        for is_pause, run in itertools.groupby(day, lambda s: s.what in ("Break", "Lunch", "End")):
            lengths = [slot.minutes for slot in run]
            assert len(lengths) == 1 if is_pause else sum(lengths) <= 90


def test_an_activity_follows_its_lesson_and_is_the_learners_own_work(tmp_path):
    timetable = planned(tmp_path, [28], body="## The race\n\nAllow **30 minutes** for it.\n")
    assert timetable.as_markdown().splitlines()[2:] == [
        "| 09:00 | [00 Topic](../lessons/00_topic.md) |  | 28 |",
        "| 09:28 | The race |  | 30 |",
        "| 10:00 | End |  |  |",
        "",
        "Before each pause, 2 minutes per lesson are left for questions. "
        "The learners' own work takes 30 minutes, or 50% of the time without lunch.",
    ]


def test_a_pause_may_come_within_a_lesson_that_is_too_long(tmp_path):
    assert shape(planned(tmp_path, [60], body="## Race\n\nAllow **40 minutes**.\n")) == "LbL."


def test_breaks_count_against_the_share_and_lunch_does_not(tmp_path):
    timetable = planned(tmp_path, [20] * 6, body="## Try\n\nAllow **30 minutes**.\n")
    assert timetable.own_work_share == 180 / (6 * (20 + 30 + 2) + 4 * 10)


def test_exercises_are_the_chosen_ones_or_all_but_the_stretch():
    usual, chosen = (
        timetable_of(Course(ROOT), Route("", [3], choice)).slots[0] for choice in (None, [8, 59, 1])
    )
    assert [each.number for each in usual.exercises] == [59, 60, 6, 7]
    assert [each.number for each in chosen.exercises] == [59, 8]
    assert chosen.own_work == sum(each.minutes for each in chosen.exercises)
    assert chosen.minutes == chosen.lesson.minutes + chosen.own_work


def test_no_lessons_make_an_empty_timetable():
    assert "0 minutes, or 0%" in timetable_of(Course(ROOT), Route("", [])).as_markdown()
