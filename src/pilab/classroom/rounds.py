"""The stored record of a room: each round of votes with its questions, and the raised hands."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pilab.base.errors import DamagedRecord
from pilab.base.records import Fields, Format
from pilab.classroom.folder import ROOM_FILE, private_folder
from pilab.classroom.people import Person
from pilab.classroom.polls import BEFORE, SITTINGS, Poll, PollQuestion
from pilab.classroom.released_questions import as_asked

Stage = Literal["voting", "bars", "answer"]


@dataclass
class Round:
    """One vote on a prediction, or one sitting of the quiz, however often that is opened."""

    poll: str
    title: str
    questions: list[PollQuestion]  # This is empty if an earlier pilab stored the votes.
    ballots: dict[str, dict[str, str]] = field(default_factory=dict)  # By question, then voter.
    settled: dict[str, list[str]] = field(default_factory=dict)  # These can no longer be changed.
    answer_shown: bool = False

    @property
    def is_quiz(self) -> bool:
        return self.poll in SITTINGS

    @property
    def voters(self) -> set[str]:
        return {voter for letters in self.ballots.values() for voter in letters}

    @property
    def finished(self) -> set[str]:
        """The voters who have answered every question."""
        count = len(self.questions or self.ballots)
        return {voter for voter in self.voters if len(self.letters_of(voter)) == count}

    def letters_of(self, voter: str) -> dict[str, str]:
        """The voter's letter for each question that they answered, by its id."""
        return {name: letters[voter] for name, letters in self.ballots.items() if voter in letters}

    def tally(self, question: str) -> Counter[str]:
        return Counter(self.ballots.get(question, {}).values())

    def is_settled(self, question: str, voter: str) -> bool:
        return voter in self.settled.get(question, [])

    def questions_or_those_in(self, polls: dict[str, Poll]) -> list[PollQuestion]:
        """The questions that were asked. Where none were stored, they are found by their ids."""
        if self.questions:
            return self.questions
        poll = polls.get(self.poll, Poll(self.poll, "", []))
        if not self.ballots:
            return poll.questions
        todays = {each.id: each for each in poll.pool or poll.questions}
        voted_on = [name for name in todays if name in self.ballots or not poll.pool]
        names = [*voted_on, *sorted(set(self.ballots) - set(todays))]
        return [as_asked(name, todays.get(name)) for name in names]


@dataclass
class RoomRecord:
    """Voters are known by their learner ids, and `hands` holds the first one raised first."""

    rounds: list[Round] = field(default_factory=list)
    open_number: int | None = None  # This is the open round's place in `rounds`.
    stage: Stage = "voting"
    hands: list[str] = field(default_factory=list)
    people: dict[str, Person] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.open_number not in (None, *range(len(self.rounds))):
            raise ValueError("the open round is missing")

    @property
    def open_round(self) -> Round | None:
        return None if self.open_number is None else self.rounds[self.open_number]

    def last_number_of(self, poll: str) -> int | None:
        return max((at for at, each in enumerate(self.rounds) if each.poll == poll), default=None)

    def last_round_of(self, poll: str) -> Round | None:
        return None if (number := self.last_number_of(poll)) is None else self.rounds[number]

    def quiz_questions(self, polls: dict[str, Poll]) -> list[PollQuestion]:
        """The quiz as it was when it was first answered, so that both sittings ask the same."""
        answered = [each for each in self.rounds if each.is_quiz and each.ballots]
        if not answered:
            return polls[BEFORE].questions if BEFORE in polls else []
        return max(answered, key=lambda each: len(each.questions)).questions_or_those_in(polls)


def _in_rounds(fields: Fields) -> Fields:
    shown = fields["open"] if fields["stage"] == "answer" else None
    rounds = [
        {
            "poll": poll,
            "title": SITTINGS.get(poll, ""),
            "questions": [],
            "ballots": ballots,
            "answer_shown": poll == shown,
        }
        for poll, ballots in fields["ballots"].items()
    ]
    people = {voter: {"name": name} for voter, name in fields["names"].items()}
    return {"rounds": rounds, "hands": fields["hands"], "people": people}


ROOM = Format("room", RoomRecord, [_in_rounds], max_bytes=100_000_000)


def room_file(folder: Path) -> Path:
    return private_folder(folder) / ROOM_FILE


def read_room(folder: Path) -> RoomRecord:
    try:
        return ROOM.read(room_file(folder))
    except FileNotFoundError:
        return RoomRecord()
    except DamagedRecord as error:
        raise DamagedRecord(error.cause, "Move it away to start with no votes.") from error
