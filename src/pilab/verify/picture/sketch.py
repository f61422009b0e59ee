"""Collects what is to be drawn. Repeats are folded, so it stays small however long the run is."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pilab.base.text import ranks_named
from pilab.inside.verify.events import ANY, BrokenRule, CodeSite, Ended, Payload
from pilab.verify.agreement import amount
from pilab.verify.mailboxes import Started
from pilab.verify.meetings import Rendezvous
from pilab.verify.stalls import Blocked, Stall

MOST_UNFOLDED = 10  # messages and collective calls
MOST_SHAPES = 400
BEFORE, SENDS, RECEIVES, AFTER = range(4)  # the order of the points of one call

_DEEDS = {
    "send_changed": "changes the array",
    "receive_changed": "changes the array",
    "receive_read": "reads the array",
}


class Moment(NamedTuple):
    """A moment on a rank. The points of a rank sort in the order in which they happened."""

    rank: int
    step: int
    side: int
    number: int
    site: CodeSite | None
    note: str = ""
    wait: CodeSite | None = None  # the later call that ended a non-blocking receive


@dataclass
class Arrow:
    """The messages from one line to another. One that was never received has no `end`."""

    start: Moment
    end: Moment | None
    dest: int
    payload: Payload | None
    size: int | None
    tag: int
    count: int = 1
    sizes_vary: bool = False
    tags_vary: bool = False

    @property
    def label(self) -> str:
        size = "sizes vary" if self.sizes_vary else amount(self.payload, self.size)
        return f"{size}, {'tags vary' if self.tags_vary else f'tag {self.tag}'}"


@dataclass
class Band:
    """A collective call, with a point for each rank that made it."""

    points: list[Moment]
    absent: Sequence[int] = ()
    count: int = 1


@dataclass
class Standstill:
    """Ranks that wait for ever or, if it is not real, would have with no buffering."""

    points: list[Moment]
    needs: dict[int, Sequence[int]]
    is_real: bool


@dataclass
class Shapes:
    """Everything in a picture."""

    ranks: int
    arrows: list[Arrow] = field(default_factory=list)
    bands: list[Band] = field(default_factory=list)
    standstills: list[Standstill] = field(default_factory=list)
    deeds: list[Moment] = field(default_factory=list)  # lines that touch an array too soon
    ends: list[Moment] = field(default_factory=list)
    messages: int = 0
    collectives: int = 0
    left_out: int = 0  # those for which there was no room


class Sketch:
    """Is told what happened by the replay."""

    def __init__(self, ranks: int) -> None:
        self._shapes = Shapes(ranks)
        self._unfolded: list[Arrow | Band] = []
        self._folded: dict[object, Arrow | Band] = {}
        self._standstills: dict[object, Standstill] = {}
        self._blocked: set[Started] = set()

    def shapes(self) -> Shapes:
        drawn = self._unfolded if self._is_short else list(self._folded.values())
        return replace(
            self._shapes,
            arrows=[each for each in drawn if isinstance(each, Arrow)],
            bands=[each for each in drawn if isinstance(each, Band)],
            standstills=list(self._standstills.values()),
        )

    @property
    def _is_short(self) -> bool:
        return self._shapes.messages + self._shapes.collectives <= MOST_UNFOLDED

    def _keep(self, key: object, shape: Arrow | Band, is_mistake: bool) -> None:
        if self._is_short:
            self._unfolded.append(replace(shape))
        if len(self._folded) < MOST_SHAPES * (2 if is_mistake else 1):
            self._folded.setdefault(key, shape)
        else:
            self._shapes.left_out += 1

    def add_message(self, send: Started, receive: Started | None) -> None:
        if receive is None and send in self._blocked:  # The standstill shows it.
            return
        self._shapes.messages += 1
        operation, payload = send.operation, send.operation.gives
        size = payload.size if payload and isinstance(payload.size, int) else None
        if size is None and receive and receive.outcome:
            size = receive.outcome.size
        key = send.rank, operation.site, operation.peer, receive and receive.operation.site
        if isinstance(arrow := self._folded.get(key), Arrow):
            arrow.count += 1
            arrow.sizes_vary |= size != arrow.size
            arrow.tags_vary |= operation.tag != arrow.tag
            if not self._is_short:
                return
        start = Moment(send.rank, send.step, SENDS, operation.number, operation.site)
        end = _landing(receive) if receive else None
        arrow = Arrow(start, end, operation.peer, payload, size, operation.tag)
        self._keep(key, arrow, is_mistake=receive is None)

    def add_meeting(self, meeting: Rendezvous) -> None:
        if self._blocked.issuperset(meeting.parts):
            return
        self._shapes.collectives += 1
        key = frozenset((part.rank, part.operation.site) for part in meeting.parts)
        if isinstance(band := self._folded.get(key), Band):
            band.count += 1
            if not self._is_short:
                return
        points = sorted(map(_part_in_band, meeting.parts))
        self._keep(key, Band(points, sorted(meeting.absent)), is_mistake=bool(meeting.absent))

    def add_stall(self, stall: Stall, is_real: bool) -> None:
        blocked = list(stall.blocked.values()) if is_real else stall.cycle
        key = is_real, frozenset(each.site for each in blocked)
        if blocked and key not in self._standstills:
            points = sorted(_waiting(each, is_real) for each in blocked)
            needs = {each.rank: each.needs for each in blocked}
            self._standstills[key] = Standstill(points, needs, is_real)
        if is_real:
            self._blocked.update(each.started for each in blocked)

    def add_broken_rule(self, rank: int, step: int, broken: BrokenRule) -> None:
        if broken.rule in _DEEDS and not (site := broken.sites[-1]).call:
            self._shapes.deeds.append(Moment(rank, step, AFTER, 0, site, _DEEDS[broken.rule]))

    def add_end(self, rank: int, step: int, ended: Ended | None) -> None:
        if ended:
            note = "failed" if ended.failure else "reached the end"
            self._shapes.ends.append(Moment(rank, step + 1, AFTER, 0, ended.site, note))


def _landing(receive: Started) -> Moment:
    """Place an arrow's head where the program waited for it."""
    operation = receive.operation
    step, waited_at = receive.ended_at or (receive.step, None)
    note = "from any rank" if operation.peer == ANY else f"from rank {operation.peer}"
    if waited_at is None:
        note = "no wait ended it"
    wait = waited_at if step != receive.step else None
    return Moment(receive.rank, step, RECEIVES, operation.number, operation.site, note, wait)


def _part_in_band(part: Started) -> Moment:
    operation = part.operation
    payload, notes = operation.gives or operation.takes, []
    if payload:
        size = sum(payload.size) if isinstance(payload.size, tuple) else payload.size
        notes.append(amount(payload, size))
    if operation.op.strip("?"):
        notes.append(operation.op)
    if operation.peer != ANY:
        notes.append(f"root {operation.peer}")
    return Moment(part.rank, part.step, SENDS, operation.number, operation.site, ", ".join(notes))


def _waiting(blocked: Blocked, is_real: bool) -> Moment:
    operation = blocked.started.operation
    whom = ranks_named(blocked.needs) if len(blocked.needs) < 3 else "the others"
    if list(blocked.needs) == [blocked.rank]:
        whom = "itself"
    elif operation.peer == ANY and operation.role != "collective":
        whom = "any rank"
    note = f"waits for {whom}" if is_real else f"would wait for {whom}"
    if operation.role != "collective" and operation.tag > 0:
        note += f", tag {operation.tag}"
    return Moment(blocked.rank, blocked.step, AFTER if is_real else BEFORE, 0, blocked.site, note)
