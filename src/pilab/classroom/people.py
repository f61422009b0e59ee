"""Who a learner is and where they sit, and the one label that they have in every table."""

import threading
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import DamagedRecord, UsageError
from pilab.base.records import Format
from pilab.base.text import printable

MAX_NAME_LENGTH = 80
MAX_SEAT_LENGTH = 40
NUMBERS_FILE = ".numbers.json"
_ONE_AT_A_TIME = threading.Lock()  # A server draws several pages at once.


@dataclass(frozen=True)
class Person:
    name: str = ""
    seat: str = ""


@dataclass(frozen=True)
class Numbers:
    """The learners' ids in the order of their numbers, which stay as others come and go."""

    ids: list[str]


NUMBERS = Format("numbers", Numbers)


def checked_name(name: str) -> str:
    return _checked(name, "name", 1, MAX_NAME_LENGTH)


def checked_seat(seat: str) -> str:
    return _checked(seat, "seat", 0, MAX_SEAT_LENGTH)


def _checked(text: str, what: str, shortest: int, longest: int) -> str:
    text = " ".join(text.split())
    if not shortest <= len(text) <= longest or printable(text) != text:
        raise UsageError(f"A {what} takes 1 to {longest} characters, and no control codes.")
    return text


def grouped_by_name_and_seat(people: dict[str, Person]) -> list[list[str]]:
    """Every id, in groups. One who lacks a name or a seat is alone."""
    groups: dict[str, list[str]] = {}
    for learner, person in people.items():
        both = unicodedata.normalize("NFC", f"{person.name}\n{person.seat}").casefold()
        groups.setdefault(both if person.name and person.seat else learner, []).append(learner)
    return list(groups.values())


def labelled(folder: Path, people: dict[str, Person], anonymous: bool) -> dict[str, Person]:
    """The people by id, under names that all differ. One with no name to show gets a number.

    Of two with the same name, the later in `people` becomes "NAME (2)".
    """
    unnamed = [learner for learner, person in people.items() if anonymous or not person.name]
    numbers = numbers_of(folder, unnamed) if unnamed else {}
    seen: Counter[str] = Counter()
    labels = {}
    for learner, person in people.items():
        name = f"Learner {numbers[learner]}" if learner in unnamed else person.name
        seen[name] += 1
        label = f"{name} ({seen[name]})" if seen[name] > 1 else name
        labels[learner] = Person(label, "" if anonymous else person.seat)
    return labels


def numbers_of(folder: Path, learners: list[str]) -> dict[str, int]:
    """Each learner's number. Newcomers get the next ones, in the order of their random ids."""
    path = folder / NUMBERS_FILE
    with _ONE_AT_A_TIME:
        known: list[str] = []
        with suppress(OSError, DamagedRecord):
            known = NUMBERS.read(path).ids if path.is_file() else []
        if newcomers := sorted(set(learners) - set(known)):
            known += newcomers
            with suppress(OSError):  # An archived folder is read-only, and gains no learners.
                NUMBERS.write(path, Numbers(known))
    return {learner: number for number, learner in enumerate(known, 1)}
