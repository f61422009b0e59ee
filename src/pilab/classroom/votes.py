"""The rules of a served room: what may be opened, which votes count, and whose hand is up."""

import copy
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.classroom.people import Person
from pilab.classroom.polls import AFTER, BEFORE, SITTINGS, Poll
from pilab.classroom.rounds import ROOM, RoomRecord, Round, Stage, read_room, room_file

MAX_VOTERS = 500


class Room:
    """Each change is made to a copy of `record`, which takes its place once it is on the disk.

    So a restart loses nothing that was confirmed, and a change that was not stored never counts.
    """

    def __init__(self, folder: Path, polls: dict[str, Poll]) -> None:
        self.polls = polls
        self.record = read_room(folder)
        self._path = room_file(folder)
        self._lock = threading.Lock()
        self._opened_at = -math.inf

    @property
    def seconds_open(self) -> float:
        """How long the open round has been so. It is infinite if that began before a restart."""
        return time.monotonic() - self._opened_at

    def resume(self, after_long_gap: bool) -> None:
        """Take down what a class that has gone may have left up.

        A Pi's clock stands still while it is off, so the quiz's answers go whatever the gap seems.
        """
        with self._changing() as record:
            is_quiz = record.open_round is not None and record.open_round.is_quiz
            if after_long_gap or (is_quiz and record.stage == "answer"):
                record.open_number = None
            if after_long_gap:
                record.hands = []

    def show(self, poll: str, stage: Stage) -> None:
        """Open a poll, or move it on. Voting again on a prediction begins a new round."""
        with self._changing() as record:
            number = record.last_number_of(poll)
            if number is not None and (record.open_number, record.stage) == (number, stage):
                return
            if (poll, stage) == (BEFORE, "answer"):
                raise UsageError("The quiz's answers are shown only after its second sitting.")
            if stage == "voting" and (reason := self.why_not_open(poll)):
                raise UsageError(reason, "For another class, start the server with --new-class.")
            if number is None or (stage == "voting" and poll not in SITTINGS):
                number = len(record.rounds)
                record.rounds.append(Round(poll, self._poll(poll).title, []))
            shown = record.rounds[number]
            if shown.is_quiz:
                shown.questions = record.quiz_questions(self.polls)
            elif not shown.questions:
                shown.questions = shown.questions_or_those_in(self.polls)
            if poll == BEFORE:
                shown.settled = {name: list(letters) for name, letters in shown.ballots.items()}
            shown.answer_shown = shown.answer_shown or stage == "answer"
            if number != record.open_number:
                self._opened_at = time.monotonic()
            record.open_number, record.stage = number, stage

    def close(self) -> None:
        with self._changing() as record:
            record.open_number = None

    def why_not_open(self, poll: str) -> str:
        """Why the poll may not be opened for votes, or "" if it may."""
        after = self.record.last_round_of(AFTER)
        if after and poll in SITTINGS and after.answer_shown:
            return "The quiz is over: its answers have been shown."
        if after and poll == BEFORE and after.finished:
            return "The second sitting has begun, so the first is over."
        return ""

    def vote(self, voter: str, number: int, question: str, letter: str, is_late: bool) -> None:
        """Count a vote in the round with that number.

        A late vote is one that an outage held up. It counts even though voting has closed, unless
        the answer has been shown or it would replace another.
        """
        with self._changing() as record:
            closed = UsageError("Voting on that question has closed.", "Your vote was not counted.")
            if number not in range(len(record.rounds)):
                raise closed
            voted_in = record.rounds[number]
            options = {each.id: each.options for each in voted_in.questions}.get(question)
            earlier = voted_in.letters_of(voter).get(question)
            if options is None:
                raise closed
            if letter not in options:
                raise UsageError("That is no option.", f"Choose one of {', '.join(options)}.")
            if letter == earlier:  # The vote is sent again when its confirmation was lost.
                return
            if voted_in.is_settled(question, voter):
                raise UsageError("You answered that question earlier.", "Your first answer stands.")
            is_open = (record.open_number, record.stage) == (number, "voting")
            if not is_open and (not is_late or earlier or _answer_is_known(record, number)):
                raise closed
            _admit(record, voter)
            voted_in.ballots.setdefault(question, {})[voter] = letter

    def introduce(self, voter: str, person: Person) -> None:
        with self._changing() as record:
            _admit(record, voter)
            record.people[voter] = person

    def raise_hand(self, voter: str) -> None:
        with self._changing() as record:
            _admit(record, voter)
            if voter not in record.hands:
                record.hands.append(voter)

    def lower_hand(self, voter: str) -> None:
        with self._changing() as record:
            if voter in record.hands:
                record.hands.remove(voter)

    def _poll(self, poll: str) -> Poll:
        if poll not in self.polls:
            raise UsageError("This course has no such question.", "Reload the page.")
        return self.polls[poll]

    @contextmanager
    def _changing(self) -> Iterator[RoomRecord]:
        with self._lock:
            changed = copy.deepcopy(self.record)
            yield changed
            if changed != self.record:
                ROOM.write(self._path, changed, private=True)
                self.record = changed


def _answer_is_known(record: RoomRecord, number: int) -> bool:
    voted_in = record.rounds[number]
    if voted_in.is_quiz:
        return any(each.is_quiz and each.answer_shown for each in record.rounds)
    return any(each.poll == voted_in.poll and each.answer_shown for each in record.rounds[number:])


def _admit(record: RoomRecord, voter: str) -> None:
    if voter not in record.people and len(record.people) >= MAX_VOTERS:
        raise PilabError(f"This class has {MAX_VOTERS} voters already.", "Tell the instructor.")
    record.people.setdefault(voter, Person())
