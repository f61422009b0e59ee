"""A learner's report, and what the reports in a class's folder add up to."""

import itertools
import stat
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pilab.base.errors import DamagedRecord, PilabError, UsageError
from pilab.base.records import Fields, Format
from pilab.base.text import printable
from pilab.classroom.people import (
    MAX_NAME_LENGTH,
    MAX_SEAT_LENGTH,
    Person,
    grouped_by_name_and_seat,
    labelled,
)
from pilab.course.exercises import Exercise
from pilab.learn.progress import ExerciseProgress
from pilab.learn.verdict import as_sentence

MAX_REPORT_BYTES = 100_000
MAX_FILES = 2_000
MOVED_ON_MINUTES = 20  # After so long without a try, a learner has left the exercise, or the room.
UNEDITED_CHECKS_TO_BE_STUCK = 3

State = Literal["solved", "shown", "stuck", "tried", "untouched"]


@dataclass(frozen=True)
class Report:
    """All of one learner's progress. Every time in it is by their own clock."""

    name: str
    seat: str
    sent_at: float
    exercises: dict[str, ExerciseProgress]
    left: bool


def _with_seat(fields: Fields) -> Fields:
    return {"left": False, **fields, "seat": ""}


REPORT = Format("report", Report, [_with_seat])


@dataclass(frozen=True)
class FailingCheck:
    """The check that a learner is failing now, and for how long they have been."""

    exercise: str
    check: str
    minutes: int
    attempts: int
    hints: int
    is_stuck: bool
    is_unedited: bool = False


@dataclass(frozen=True)
class Member:
    id: str
    name: str
    seat: str
    standings: dict[str, ExerciseProgress]
    failing: FailingCheck | None
    left: bool

    def state(self, exercise: str) -> State:
        standing = self.standings.get(exercise, ExerciseProgress())
        if standing.solved:
            return "shown" if standing.saw_solution else "solved"
        if self.failing and self.failing.is_stuck and self.failing.exercise == exercise:
            return "stuck"
        return "tried" if standing.attempts else "untouched"

    @property
    def solved(self) -> int:
        return sum(standing.solved for standing in self.standings.values())


@dataclass(frozen=True)
class ClassView:
    lessons: dict[str, list[str]]  # Each lesson's number leads to the names of its exercises.
    members: list[Member]
    people: dict[str, Person]  # These are the members and those who only vote, by id.
    skipped: list[str]
    alike: list[list[str]] = field(default_factory=list)  # Each group has one name and one seat.

    @property
    def exercises(self) -> list[str]:
        return [name for names in self.lessons.values() for name in names]

    @property
    def lessons_begun(self) -> dict[str, list[str]]:
        """The lessons in which anyone has tried an exercise; before that, the first."""
        tried = {name for member in self.members for name in member.standings}
        begun = {number: names for number, names in self.lessons.items() if tried & set(names)}
        return begun or dict(list(self.lessons.items())[:1])

    @property
    def only_voting(self) -> list[Person]:
        """Those with no workspace in the class. A member's own phone is not another learner."""
        members = {member.id for member in self.members}
        return [self.people[group[0]] for group in self.alike if members.isdisjoint(group)]

    @property
    def stuck(self) -> list[tuple[Member, FailingCheck]]:
        """Who is stuck on what, longest first."""
        found = [(m, m.failing) for m in self.members if m.failing and m.failing.is_stuck]
        return sorted(found, key=lambda pair: -pair[1].minutes)

    @property
    def commonest_failure(self) -> tuple[str, str, int] | None:
        """The exercise and check that most learners are failing now, and how many are."""
        failing = Counter((f.exercise, f.check) for m in self.members if (f := m.failing))
        return next(((*where, count) for where, count in failing.most_common(1)), None)


def read_class(
    folder: Path,
    exercises: list[Exercise],
    stuck_minutes: float,
    anonymous: bool = False,
    voters: dict[str, Person] | None = None,
) -> ClassView:
    """Read every report. The `voters` get labels too, which differ from those of the members."""
    paths = sorted(itertools.islice(folder.iterdir(), MAX_FILES + 1))
    if len(paths) > MAX_FILES:
        raise UsageError(
            f"{folder} holds over {MAX_FILES} files.", "Give each class its own folder."
        )
    members, skipped = [], []
    for path in paths:
        if not path.name.startswith("."):  # Such a file may be a report on its way in.
            try:
                members.append(_read_member(path, stuck_minutes))
            except PilabError as error:
                skipped.append(_one_line(str(error).replace(f"{folder}/", ""), 200))
    people = {member.id: Person(member.name, member.seat) for member in members}
    for learner, person in (voters or {}).items():
        people.setdefault(learner, person)
    alike = grouped_by_name_and_seat(people)
    people = labelled(folder, people, anonymous)
    members = [replace(m, name=people[m.id].name, seat=people[m.id].seat) for m in members]
    # Among numbered names the shorter comes first, so that Learner 9 stands before Learner 10.
    members.sort(key=lambda member: (len(member.name) if anonymous else 0, member.name.casefold()))
    lessons: dict[str, list[str]] = {}
    for exercise in exercises:
        lessons.setdefault(f"{exercise.lesson_number:02}", []).append(exercise.name)
    return ClassView(lessons, members, people, skipped, alike)


def _read_member(path: Path, stuck_minutes: float) -> Member:
    try:
        status = path.lstat()
        if not stat.S_ISREG(status.st_mode):
            raise PilabError(f"{path} is not an ordinary file.")
        if status.st_size > MAX_REPORT_BYTES:
            raise PilabError(f"{path} is over 100 kB, too large to be a report.")
        report = REPORT.read(path)
    except OSError as error:
        raise PilabError(f"{path} cannot be read: {error.strerror}.") from error
    # Pis without a network clock disagree, so never subtract one's time from another's.
    now = report.sent_at + max(0, time.time() - status.st_mtime)
    try:
        failing = None if report.left else _failing_now(report.exercises, now, stuck_minutes)
    except (ValueError, OverflowError) as error:
        raise DamagedRecord(f"{path} holds a time that is not a number.") from error
    name, seat = _one_line(report.name, MAX_NAME_LENGTH), _one_line(report.seat, MAX_SEAT_LENGTH)
    return Member(path.stem, name, seat, report.exercises, failing, report.left)


def _failing_now(
    standings: dict[str, ExerciseProgress], now: float, stuck_minutes: float
) -> FailingCheck | None:
    """The latest exercise on which they are stuck, or else the last one checked, if it failed."""
    latest_first = sorted(standings.items(), key=lambda item: -item[1].checked_at)
    failing = [_failing_check(*each, now, stuck_minutes) for each in latest_first]
    return next((each for each in failing if each and each.is_stuck), next(iter(failing), None))


def _failing_check(
    exercise: str, standing: ExerciseProgress, now: float, stuck_minutes: float
) -> FailingCheck | None:
    if int(now - standing.checked_at) >= 60 * MOVED_ON_MINUTES:
        return None
    exercise = _one_line(exercise, 40)
    if (checks := standing.starter_checks) >= UNEDITED_CHECKS_TO_BE_STUCK:
        check = "checks the starter unedited: is another file being edited?"
        return FailingCheck(
            exercise, check, 0, checks, standing.hints, is_stuck=True, is_unedited=True
        )
    if not standing.failing_check:
        return None
    minutes = max(0, (now - standing.failing_since) / 60)
    is_stuck = minutes >= stuck_minutes and standing.attempts > 1  # One try may be only a look.
    check = _one_line(as_sentence(standing.failing_check), 100)
    return FailingCheck(exercise, check, int(minutes), standing.attempts, standing.hints, is_stuck)


def _one_line(text: str, width: int) -> str:
    return printable(" ".join(text.split())[:width])
