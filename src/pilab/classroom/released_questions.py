"""The stock questions of pilab 0.2.0, which stored votes with only their questions' ids.

The data file has its predictions, and the one question of its quiz that has since been replaced.
Learners can read that file, so it holds no key to the quiz: those keys are the same today.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path

from pilab.base.records import typed
from pilab.classroom.polls import PollQuestion, polls_in
from pilab.course.material import material_root

_FILE = Path(__file__).with_suffix(".json")


def as_asked(name: str, todays: PollQuestion | None) -> PollQuestion:
    """The question that had this id in 0.2.0. `todays` is the course's, which may be its own.

    A question that cannot be known has no text and no key, so that its votes are not scored.
    """
    if todays and (todays.id, todays.text) not in _todays_stock():
        return todays
    unknown = PollQuestion(name, "", {}, "", "")
    released = _released().get(name, unknown)
    if released.right:
        return released
    if not (todays and name.startswith("quiz.")):
        return unknown
    if released.text:
        return replace(released, right=todays.right, answer=f"**{todays.right}.**")
    return todays


@cache
def _released() -> dict[str, PollQuestion]:
    questions = typed(json.loads(_FILE.read_bytes()), list[PollQuestion], _FILE)
    return {each.id: each for each in questions}


@cache
def _todays_stock() -> set[tuple[str, str]]:
    polls = polls_in(material_root()).values()
    return {(each.id, each.text) for poll in polls for each in poll.pool or poll.questions}
