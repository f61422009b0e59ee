"""A learner's votes and raised hand, from their workspace."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pilab.base.errors import UsageError
from pilab.base.records import typed
from pilab.classroom.client import Unreachable, ask
from pilab.classroom.courier import RETRY_SECONDS, TIME_LIMIT_SECONDS
from pilab.classroom.membership import membership_of, require_original
from pilab.classroom.polls import PollQuestion
from pilab.classroom.rounds import Stage


@dataclass(frozen=True)
class OpenPoll:
    """A round as one learner may see it, with no answers until the instructor shows them."""

    number: int
    title: str
    stage: Stage
    questions: list[PollQuestion]
    chosen: dict[str, str]  # This is the learner's letter for each question that they answered.
    settled: list[str]  # They can no longer change their answers to these.


class Voter:
    def __init__(self, workspace: Path) -> None:
        if not (membership := membership_of(workspace)):
            raise UsageError(
                "You have not joined a class.",
                "Type the `pilab init --class ...` line that your instructor shows.",
            )
        require_original(workspace, membership)
        self.membership = membership
        self._was_held_up = False  # Then the votes count although voting has closed meanwhile.

    def open_poll(self) -> OpenPoll | None:
        return _as_poll(self._ask("poll"))

    def poll_to_answer(self, on_outage: Callable[[], None]) -> OpenPoll | None:
        """The poll that is open now, for letters that were typed before it was seen.

        It outlasts an outage as `vote` does, and is refused if another poll was opened meanwhile.
        """
        began = time.monotonic()

        def request() -> dict[str, Any]:
            waited = time.monotonic() - began if self._was_held_up else 0
            return self._ask(f"poll?waited={waited:.3f}")

        return _as_poll(self._patiently(request, on_outage))

    def vote(
        self, poll: OpenPoll, question: PollQuestion, letter: str, on_outage: Callable[[], None]
    ) -> None:
        """Cast a vote. If the server is down, call `on_outage` and go on trying for a minute."""
        ballot = {"round": poll.number, "question": question.id, "letter": letter}
        self._patiently(lambda: self._ask("vote", **ballot, late=self._was_held_up), on_outage)

    def _patiently(
        self, request: Callable[[], dict[str, Any]], on_outage: Callable[[], None]
    ) -> dict[str, Any]:
        deadline = time.monotonic() + TIME_LIMIT_SECONDS
        is_told = False
        while True:
            try:
                return request()
            except Unreachable as error:
                if time.monotonic() > deadline:
                    raise Unreachable(
                        f"Your vote was not sent. {error.cause}", error.fix
                    ) from error
            if not is_told:
                on_outage()
            is_told = self._was_held_up = True
            time.sleep(RETRY_SECONDS)

    def set_hand(self, up: bool) -> int:
        """Raise or lower the hand, and return how many are now up."""
        return int(self._ask("hand", hand="up" if up else "down")["waiting"])

    def _ask(self, action: str, **sent: object) -> dict[str, Any]:
        member = self.membership
        person = {"name": member.name, "seat": member.seat}
        fields = {**sent, "person": person} if sent else None
        return ask(member.server_address(), member.secret, action, fields)


def _as_poll(reply: dict[str, Any]) -> OpenPoll | None:
    return typed(reply, OpenPoll, "The class server's reply") if reply["questions"] else None
