"""The class that a server serves, and what all of its pages share."""

import hmac
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import jinja2
from markupsafe import Markup

from pilab.base.templates import templates_in
from pilab.base.text import counted
from pilab.classroom.exports import page_of
from pilab.classroom.handout import Handout
from pilab.classroom.keys import Keys
from pilab.classroom.reports import ClassView, read_class
from pilab.classroom.server.listening import RoomAddress
from pilab.classroom.votes import Room
from pilab.course.exercises import Exercise

COOKIE_SECONDS = 90 * 24 * 3600  # The quiz pairs a browser's answers across the weeks of a course.
NEARLY_FULL_BYTES = 1_000_000


@dataclass(frozen=True)
class ServedClass:
    folder: Path
    require_folder: Callable[[], None]  # This raises if the folder has been moved or deleted.
    keys: Keys
    room: Room
    exercises: list[Exercise]
    site: Path  # This folder holds the lessons as web pages.
    as_html: Callable[[str], str]  # This renders a question's Markdown.
    address: RoomAddress
    stuck_minutes: float
    handout: Handout

    @property
    def join_address(self) -> str:
        return f"{self.address.shown}/join/{self.keys.join_code}"

    @property
    def join_command(self) -> str:
        return f"pilab init ~/pilab --class {self.join_address} --name 'Your name'"

    @property
    def instructor_address(self) -> str:
        return f"{self.address.shown}/instructor?key={self.keys.instructor_key}"

    @property
    def is_disk_full(self) -> bool:
        return shutil.disk_usage(self.folder).free < NEARLY_FULL_BYTES

    def view(self, anonymous: bool) -> tuple[ClassView, list[str]]:
        """The class, and the ids of those whose hands are up. Leaving lowers a learner's hand."""
        self.require_folder()
        record = self.room.record
        view = read_class(self.folder, self.exercises, self.stuck_minutes, anonymous, record.people)
        gone = [member.id for member in view.members if member.left]
        with suppress(OSError):  # On a full disk, the pages must still be drawn.
            for voter in set(gone) & set(record.hands):
                self.room.lower_hand(voter)
        return view, [voter for voter in record.hands if voter not in gone]

    def progress_page(self, anonymous: bool) -> str:
        view, hands = self.view(anonymous)
        return page_of(view, [view.people[voter] for voter in hands], is_served=True)

    def page(self, template: str, **values: object) -> str:
        """A page that shows the room at one moment, though votes arrive while it is drawn."""
        record = self.room.record
        return self._templates.get_template(template).render(
            served=self, record=record, open=record.open_round, **values
        )

    @cached_property
    def _templates(self) -> jinja2.Environment:
        templates = templates_in(Path(__file__).with_name("templates"))
        templates.filters["markdown"] = lambda text: Markup(self.as_html(text))
        templates.filters["counted"] = counted
        return templates


def matches(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(), secret.encode())
