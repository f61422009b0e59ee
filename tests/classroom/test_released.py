"""A class that releases 0.1.0 and 0.2.0 stored opens whole.

They wrote the files in released/, where only the workspaces' paths have been changed.
"""

import csv
import shutil
from pathlib import Path

import pytest

from pilab.classroom.keys import keys_of
from pilab.classroom.membership import CopiedWorkspace, join, membership_of, require_original
from pilab.classroom.polls import polls_in
from pilab.classroom.reports import read_class
from pilab.classroom.results import quiz_table, votes_table
from pilab.classroom.rounds import read_room
from pilab.classroom.votes import Room
from tests.support.commands import ROOT

RELEASED = Path(__file__).with_name("released")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(RELEASED / "class", tmp_path / "class")


@pytest.mark.parametrize(("release", "solved"), [("first", 1), ("second", 0)])
def test_an_old_member_keeps_their_row_and_a_copy_is_noticed(folder, tmp_path, release, solved):
    workspace = tmp_path / release
    (workspace / ".pilab").mkdir(parents=True)
    stored = (RELEASED / release / "class.json").read_text()
    (workspace / ".pilab/class.json").write_text(stored.replace("/home/learner", str(tmp_path)))
    copy = shutil.copytree(workspace, tmp_path / "copy")
    with pytest.raises(CopiedWorkspace):
        require_original(copy, membership_of(copy))
    joined = join(workspace.rename(tmp_path / "moved"), folder)
    (member,) = [each for each in read_class(folder, [], 5).members if each.id == joined.id]
    assert (member.name, member.solved) == (joined.name, solved)


def test_old_votes_hands_keys_and_numbers_outlast_todays_server(folder):
    polls = polls_in(ROOT)
    Room(folder, polls).show("02.1", "voting")
    record = read_room(folder)
    with open(RELEASED / "quiz.csv", encoding="utf-8-sig") as file:
        (exported,) = csv.DictReader(file)
    headings, row = quiz_table(record, polls, read_class(folder, [], 5, voters=record.people))
    assert exported.items() <= dict(zip(headings, map(str, row), strict=True)).items()
    assert [record.people[voter].name for voter in record.hands] == ["Second release"]
    assert keys_of(folder).join_code in (RELEASED / "second/class.json").read_text()
    assert [each.solved for each in read_class(folder, [], 5, anonymous=True).members] == [1, 0]


def test_old_votes_are_listed_even_if_the_course_has_lost_their_questions(folder):
    assert len(votes_table(read_room(folder), {})) == 1 + 8 + 1 + 8
