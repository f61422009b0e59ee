"""The rules of voting, and the tables that come of the votes."""

import errno
import io
import os
import time
from dataclasses import replace

import pytest

from pilab.base.errors import UsageError
from pilab.classroom.exports import gradebook_of
from pilab.classroom.folder import last_used, sole_use_of, start_new_class
from pilab.classroom.keys import keys_of
from pilab.classroom.people import Person
from pilab.classroom.polls import Poll, PollQuestion, polls_in
from pilab.classroom.reports import read_class
from pilab.classroom.results import quiz_table, votes_table
from pilab.classroom.rounds import ROOM, RoomRecord, Round, read_room, room_file
from pilab.classroom.votes import Room
from pilab.cli.classroom.report import lines_of
from pilab.course.material import material_root
from tests.support.classes import leave_report


def polls_with(rights):
    options = dict.fromkeys("ABCD", "An option")
    quiz = [
        PollQuestion(f"quiz.{number}", f"Which is {right}?", options, right, "It is so.")
        for number, right in enumerate(rights, 1)
    ]
    guess = Poll("01.1", "Lesson 01", [replace(quiz[0], id="01.1")])
    return {name: Poll(name, name, quiz) for name in ("before", "after")} | {guess.id: guess}


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path, polls_with("AD"))


def answer(room, voter, letters):
    for question, letter in zip(room.record.open_round.questions, letters, strict=False):
        room.vote(voter, room.record.open_number, question.id, letter, is_late=False)


def sit(room, sitting, **letters):
    room.show(sitting, "voting")
    for voter, given in letters.items():
        answer(room, voter, given)


def rows_of(table):
    return [dict(zip(table[0], row, strict=True)) for row in table[1:]]


def quiz_rows(folder, polls, anonymous=False):
    record = read_room(folder)
    return rows_of(quiz_table(record, polls, read_class(folder, [], 5, anonymous, record.people)))


@pytest.mark.parametrize("later", [polls_with("BAD"), polls_with("C"), {}])
def test_no_later_course_changes_a_score(room, tmp_path, later):
    sit(room, "before", ann="AD")
    (row,) = quiz_rows(tmp_path, later)
    assert (row["before"], row["out of"]) == (2, 2)
    assert [row["% right"] for row in rows_of(votes_table(room.record, later))] == [100, 100]


def test_the_second_sitting_asks_what_the_first_did(room, tmp_path):
    sit(room, "before", ann="AB")
    edited = Room(tmp_path, polls_with("BAD"))
    sit(edited, "after", ann="AD")
    assert [row["gain"] for row in quiz_rows(tmp_path, edited.polls)] == [1]


def test_opening_the_first_sitting_again_admits_latecomers_and_changes_no_answer(room, tmp_path):
    sit(room, "before", ann="CC")
    answer(room, "ann", "BB")
    room.show("before", "voting")  # This is a double click, which must settle nothing.
    answer(room, "ann", "CB")
    room.close()
    sit(room, "before", late="AD")
    with pytest.raises(UsageError, match="first answer stands"):
        answer(room, "ann", "AD")
    sit(room, "after", ann="AD")
    with pytest.raises(UsageError, match="first is over"):
        room.show("before", "voting")
    assert [(row["before"], row["gain"]) for row in quiz_rows(tmp_path, {})] == [(0, 2), (2, None)]


def test_the_quizs_answers_come_last(room):
    with pytest.raises(UsageError, match="second sitting"):
        room.show("before", "answer")
    room.show("after", "answer")
    for sitting in ("before", "after"):
        with pytest.raises(UsageError, match="quiz is over"):
            room.show(sitting, "voting")


@pytest.mark.parametrize(("before", "after"), [("AD", "A"), ("A", "AD")])
def test_an_unfinished_quiz_shows_no_gain(room, tmp_path, before, after):
    sit(room, "before", ann=before)
    sit(room, "after", ann=after)
    (row,) = quiz_rows(tmp_path, room.polls)
    assert row["gain"] is None and "1 of 2 answered" in row["note"]


def test_voting_again_starts_a_new_count_and_keeps_the_first(room):
    sit(room, "01.1", ann="B", bob="B")
    room.show("01.1", "bars")
    sit(room, "01.1", ann="A")
    rows = rows_of(votes_table(room.record, {}))
    assert [(row["round"], row["A"], row["B"]) for row in rows] == [(1, 0, 2), (2, 1, 0)]


def test_a_vote_held_up_by_an_outage_counts_until_the_answer_is_shown(room):
    sit(room, "01.1", early="B")
    room.show("01.1", "bars")
    room.vote("held up", 0, "01.1", "A", is_late=True)
    for voter, is_late in [("slow", False), ("early", True)]:
        with pytest.raises(UsageError, match="closed"):
            room.vote(voter, 0, "01.1", "A", is_late)
    room.show("01.1", "answer")
    room.vote("held up", 0, "01.1", "A", is_late=True)
    with pytest.raises(UsageError, match="closed"):
        room.vote("too late", 0, "01.1", "A", is_late=True)
    assert room.record.rounds[0].voters == {"early", "held up"}


def test_a_change_that_was_not_stored_is_undone(room, tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sit(room, "01.1", ann="B")
    monkeypatch.setattr(os, "fsync", fail)
    for change in [lambda: answer(room, "ann", "A"), lambda: room.raise_hand("bob"), room.close]:
        with pytest.raises(OSError, match="No space"):
            change()
    assert room.record == read_room(tmp_path)
    assert room.record.open_round.letters_of("ann") == {"01.1": "B"}


@pytest.mark.parametrize(("seat", "gains"), [("Row 1", [2]), ("Row 2", [None, None])])
def test_a_phone_and_a_workspace_with_one_name_and_seat_are_one_row(room, tmp_path, seat, gains):
    room.introduce("phone", Person("ann", "Row 1"))
    room.introduce("laptop", Person("Ann", seat))
    sit(room, "before", phone="BB")
    sit(room, "after", laptop="AD")
    assert [row["gain"] for row in quiz_rows(tmp_path, {})] == gains


def test_a_seat_that_is_given_after_the_vote_counts(room, tmp_path):
    laptop = leave_report(tmp_path, "Jose\u0301", seat="Row 1").stem
    room.introduce(laptop, Person("Jose\u0301", ""))
    room.introduce("phone", Person("Jos\xe9", "Row 1"))
    sit(room, "before", **{laptop: "BB"})
    sit(room, "after", phone="AD")
    assert [row["gain"] for row in quiz_rows(tmp_path, {})] == [2]


def test_namesakes_in_one_row_keep_their_own_answers(room, tmp_path):
    first, second = (leave_report(tmp_path, "Ann", seat="Row 1").stem for _ in range(2))
    for each in (first, second):
        room.introduce(each, Person("Ann", "Row 1"))
    sit(room, "before", **{first: "AD", second: "BB"})
    assert sorted(row["before"] for row in quiz_rows(tmp_path, {})) == [0, 2]


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_learner_has_one_label_in_every_table(room, tmp_path, anonymous):
    learners = [leave_report(tmp_path, "Ann", solved=["01_a"][:n]).stem for n in (0, 1)]
    sit(room, "before", phone="BB", **{learners[1]: "AD", learners[0]: "AB"})
    quiz = {row["before"]: row["name"] for row in quiz_rows(tmp_path, {}, anonymous)}
    grades = rows_of(gradebook_of(read_class(tmp_path, [], 5, anonymous)))
    assert {row["solved"] + 1: row["name"] for row in grades}.items() <= quiz.items()
    assert len(set(quiz.values())) == 3 and ("Ann" in quiz.values()) != anonymous


@pytest.mark.parametrize(
    ("shown", "long_gap", "stays"),
    [
        (("01.1", "voting"), False, True),
        (("01.1", "voting"), True, False),
        (("after", "answer"), False, False),
    ],
)
def test_what_a_restart_takes_down(room, tmp_path, shown, long_gap, stays):
    room.show(*shown)
    room.raise_hand("ann")
    Room(tmp_path, room.polls).resume(long_gap)
    record = read_room(tmp_path)
    assert (bool(record.open_round), bool(record.hands)) == (stays, not long_gap)


def test_an_earlier_class_is_recognised_and_a_new_one_keeps_it_whole(room, tmp_path):
    keys, notes = keys_of(tmp_path), tmp_path / "notes.json"
    sit(room, "before", **{leave_report(tmp_path, "Ann").stem: "AD"})
    notes.touch()
    for path in tmp_path.rglob("*"):
        os.utime(path, (time.time() - 120 * 24 * 3600,) * 2)
    assert "--new-class" in str(lines_of(read_class(tmp_path, [], 5), tmp_path))
    with sole_use_of(tmp_path), pytest.raises(UsageError, match="already running"):
        start_new_class(tmp_path)
    kept = start_new_class(tmp_path)
    assert [(row["name"], row["before"]) for row in quiz_rows(kept, {})] == [("Ann", 2)]
    assert last_used(tmp_path) is None and notes.exists()
    assert keys_of(kept) == keys != keys_of(tmp_path)


@pytest.mark.slow
def test_votes_from_0_2_0_are_scored_by_the_questions_that_it_asked(tmp_path):
    polls = polls_in(material_root())
    keys = {f"quiz.{number}": {"ann": letter} for number, letter in enumerate("BCADACBD", 1)}
    ballots = {"before": keys, "01.1": {"01.1": {"ann": "C"}}, "80.1": {"80.1": {"ann": "A"}}}
    record = RoomRecord([Round(poll, "", [], votes) for poll, votes in ballots.items()])
    _, *quiz, darts, unknown = votes_table(record, polls)
    assert [row[5] for row in quiz] == [100] * 8
    assert quiz[1][2] == "You are given a slow program. What is the best first step?"
    assert darts[2].startswith("You run it with ten million darts, and then with twenty million.")
    assert (darts[3], darts[5], unknown[5]) == ("C", 100, None)
    assert votes_table(record, polls_with("D"))[-2][2:4] == ["Which is D?", "D"]

    ROOM.write(room_file(tmp_path), record)
    room = Room(tmp_path, polls)
    room.show("01.1", "bars")
    assert votes_table(room.record, polls)[-2] == darts


@pytest.mark.parametrize(("typed", "stays"), [("\n", True), ("y\n", False)])
def test_a_restart_with_new_class_asks_before_it_ends_todays_class(
    tmp_path, pilab, monkeypatch, typed, stays
):
    class Keyboard(io.StringIO):
        def isatty(self):
            return True

    report = leave_report(tmp_path, "Ann")
    monkeypatch.setattr("sys.stdin", Keyboard(typed))
    # The wrong address ends the command before it serves.
    options = ["--serve", "--new-class", "--port", "0", "--address", "?"]
    assert "must join again" in pilab("class", str(tmp_path), *options, status=2)
    assert report.exists() == stays
