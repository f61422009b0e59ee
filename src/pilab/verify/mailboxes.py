"""Pairs each message with its receive, by MPI's own rule: the first that fits."""

import itertools
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pilab.inside.verify.events import ANY, CodeSite, Operation, Outcome


@dataclass(slots=True, eq=False)
class Started:
    """An operation that is under way in the replay."""

    rank: int
    operation: Operation
    step: int  # how many calls its rank had made
    source: int  # For a receive or a probe, these two narrow to what really came.
    tag: int
    partner: "Started | None" = None
    outcome: Outcome | None = None
    ended_at: tuple[int, CodeSite] | None = None  # the step and the site of the call that waited
    was_truncated: bool = False
    meeting: Any = None  # of a collective call
    suspicion: Any = None  # what to report, if this turns out to have needed buffering


def _fits(send: Started, source: int, tag: int) -> bool:
    return source in (ANY, send.rank) and tag in (ANY, send.tag)


class Mailbox:
    """What is unpaired on its way to one rank, on one communicator.

    Which message a receive from any source took is known only once it has ended. Until then it
    takes none, and neither does a later receive that could compete with it.
    """

    def __init__(self, paired: Callable[[Started], None]) -> None:
        self._paired = paired
        self._sends: defaultdict[int, deque[Started]] = defaultdict(deque)  # by their rank
        self._receives: defaultdict[int, deque[Started]] = defaultdict(deque)  # by source, or ANY

    @property
    def is_empty(self) -> bool:
        return not (any(self._sends.values()) or any(self._receives.values()))

    def sends(self, source: int = ANY) -> Iterator[Started]:
        queues = self._sends.values() if source == ANY else [self._sends[source]]
        return itertools.chain.from_iterable(queues)

    def receives(self) -> Iterator[Started]:
        return itertools.chain.from_iterable(self._receives.values())

    def add_send(self, send: Started) -> None:
        _insert(self._sends[send.rank], send)
        for receive in self._receives[send.rank]:
            if _fits(send, receive.source, receive.tag):
                self._try(receive)
                return

    def add_receive(self, receive: Started) -> None:
        _insert(self._receives[receive.source], receive)
        self._try(receive)

    def narrow(self, receive: Started, source: int, tag: int) -> None:
        """Note what a receive really took. The order of a rank's threads may have misled us."""
        if receive.partner and _fits(receive.partner, source, tag):
            return
        self.withdraw(receive, settle=False)
        receive.source, receive.tag = source, tag
        _insert(self._receives[source], receive)
        self._settle(self._receives if receive.operation.peer == ANY else [source])

    def withdraw(self, started: Started, settle: bool = True) -> None:
        """Take back a send or a receive, as if it had never been made."""
        if partner := started.partner:
            started.partner = partner.partner = None
            _insert(self._queue_of(partner), partner)
        else:
            self._queue_of(started).remove(started)
        if settle:
            self._settle(self._receives)

    def guess_the_rest(self) -> None:
        """Pair the receives from any source whose outcome will never be known."""
        for receive in list(self._receives[ANY]):
            if send := next(self._fitting(ANY, receive.tag), None):
                self.narrow(receive, send.rank, send.tag)

    def holds(self, source: int, tag: int, more_than: int = 0) -> bool:
        return _more_than(more_than, self._fitting(source, tag))

    def can_feed(self, receive: Started, source: int, tag: int) -> bool:
        """Say whether there is a message for an unpaired receive, after those of its like."""
        earlier = itertools.takewhile(lambda each: each is not receive, self._queue_of(receive))
        return self.holds(source, tag, sum((e.source, e.tag) == (source, tag) for e in earlier))

    def can_take(self, send: Started) -> bool:
        """Say whether there is a receive for an unpaired send, after those of its like."""
        receives = itertools.chain(self._receives[ANY], self._receives[send.rank])
        earlier = itertools.takewhile(lambda each: each is not send, self._sends[send.rank])
        fitting = (each for each in receives if _fits(send, each.source, each.tag))
        return _more_than(sum(each.tag == send.tag for each in earlier), fitting)

    def _fitting(self, source: int, tag: int) -> Iterator[Started]:
        return (send for send in self.sends(source) if tag in (ANY, send.tag))

    def _queue_of(self, started: Started) -> deque[Started]:
        is_send = started.operation.role == "send"
        return self._sends[started.rank] if is_send else self._receives[started.source]

    def _settle(self, sources: Iterable[int]) -> None:
        for source in list(sources):
            for receive in list(self._receives[source]) if self._sends.get(source) else ():
                self._try(receive)

    def _try(self, receive: Started) -> None:
        if receive.source == ANY:
            return
        send = next(self._fitting(receive.source, receive.tag), None)
        if send is None:
            return
        for queue in (self._receives[ANY], self._receives[receive.source]):
            for rival in queue:
                if rival.operation.number >= receive.operation.number:
                    break
                if _fits(send, rival.source, rival.tag):
                    return
        self._sends[send.rank].remove(send)
        self._receives[receive.source].remove(receive)
        send.partner, receive.partner = receive, send
        self._paired(receive)


def _insert(queue: deque[Started], started: Started) -> None:
    position = len(queue)
    while position and queue[position - 1].operation.number > started.operation.number:
        position -= 1
    queue.insert(position, started)


def _more_than(count: int, items: Iterator[Started]) -> bool:
    return next(itertools.islice(items, count, None), None) is not None
