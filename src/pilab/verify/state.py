"""Where the replay has got to: each rank's calls under way, and what those still need."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pilab.inside.verify.events import CodeSite, Draws, Ended, Entered, Event, Pulse, Returned
from pilab.verify.mailboxes import Mailbox, Started
from pilab.verify.meetings import Meetings


@dataclass(slots=True, eq=False)
class Wait:
    """A call that a thread is in. If it has `returned`, only the replay holds it there."""

    entered: Entered
    step: int
    awaited: Sequence[Started]
    returned: Returned | None = None
    ended: Sequence[Started] = ()  # the operations that really ended in it
    released: bool = False


@dataclass(eq=False)
class RankState:
    """One rank in the replay."""

    number: int
    events: deque[Event] = field(default_factory=deque)  # those not yet replayed
    steps: int = 0
    started: dict[int, Started] = field(default_factory=dict)
    waits: dict[int, Wait] = field(default_factory=dict)  # by thread
    pulse: Pulse | None = None  # if it is the latest event
    last_send: Started | None = None
    last_call: CodeSite | None = None
    draws: Draws | None = None
    ended: Ended | None = None

    @property
    def has_finished(self) -> bool:
        return self.ended is not None and not self.ended.failure and not self.waits


class Exchange:
    """The messages and collective calls that are under way between the ranks."""

    def __init__(self, meetings: Meetings, paired: Callable[[Started], None]) -> None:
        self.meetings, self._paired = meetings, paired
        self.mailboxes: dict[tuple[str, int], Mailbox] = {}

    def mailbox(self, started: Started) -> Mailbox:
        operation = started.operation
        key = operation.communicator, operation.peer if operation.role == "send" else started.rank
        if (mailbox := self.mailboxes.get(key)) is None:
            mailbox = self.mailboxes[key] = Mailbox(self._paired)
        return mailbox

    def tidy(self) -> None:
        self.mailboxes = {key: box for key, box in self.mailboxes.items() if not box.is_empty}

    def needs(self, started: Started, as_it_went: bool = True) -> list[Sequence[int]]:
        """List groups of ranks. The operation cannot end until one rank of each group does more.

        That is under an MPI which buffers nothing. Unless `as_it_went`, a receive may take any
        message that fits, and not only the one that it really took.
        """
        operation, role = started.operation, started.operation.role
        if started.partner or role == "other":
            return []
        if role == "collective":
            if operation.communicator in self.meetings.muddled:
                others = [rank for rank in operation.ranks if rank != started.rank]
                return [] if started.outcome else [others]
            is_free = operation.communicator in self.meetings.unfollowed
            if is_free or "eighbor" in operation.site.call:  # That waits only for a few.
                return []
            return [[rank] for rank in started.meeting.absent]
        mailbox = self.mailbox(started)
        if role == "send":
            is_buffered = "bsend" in operation.site.call.lower()
            return [] if is_buffered or mailbox.can_take(started) else [[operation.peer]]
        wanted = (started.source, started.tag) if as_it_went else (operation.peer, operation.tag)
        if mailbox.holds(*wanted) if role == "probe" else mailbox.can_feed(started, *wanted):
            return []
        return [[wanted[0]] if wanted[0] >= 0 else operation.ranks]
