"""What a rank reports as it runs. The package `pilab.verify` puts the ranks' reports together."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

ANY = -1  # as a source or a tag, whatever number this MPI uses
OBJECT = ("object",)  # the types of a pickled message


class CodeSite(NamedTuple):
    """A line of the program, and the MPI call that it makes, if it makes one."""

    file: str
    line: int
    call: str = ""
    direct: bool = True  # false if the line calls a library, which makes the call


class Payload(NamedTuple):
    """What a call sends, or has room for."""

    types: tuple[str, ...]  # such as "float64", in order of appearance. Raw bytes have none
    size: int | tuple[int, ...] | None = None  # in bytes, or in bytes for each rank
    item: int = 1  # the bytes of one number


class Operation(NamedTuple):
    """A send, a receive, a probe or a rank's part in a collective call. Ranks are COMM_WORLD's."""

    number: int
    role: Literal["send", "receive", "probe", "collective", "other"]
    site: CodeSite
    communicator: str = ""
    ranks: Sequence[int] = ()  # those that the communicator can address
    peer: int = ANY  # or a collective's root, if it has one
    tag: int = ANY  # or how many collective calls came before this one on the communicator
    gives: Payload | None = None
    takes: Payload | None = None
    op: str = ""  # the name of a reduction's operation, if it is one of MPI's own


Awaits = Literal["nothing", "all", "any", "a poll"]


class Entered(NamedTuple):
    """A call begins. It starts some operations, and may wait for all or any of some."""

    thread: int
    site: CodeSite
    started: Sequence[Operation]
    awaited: Sequence[int]
    waits_for: Awaits
    crowded: bool  # whether the rank has other threads


class Outcome(NamedTuple):
    """How an operation ended. Only a receive or a probe has more than its number."""

    number: int
    source: int = ANY
    tag: int = ANY
    size: int | None = None
    size_was_asked: bool = False
    cancelled: bool = False
    takes: Payload | None = None  # After a matched probe, the buffer is known only now.


class Returned(NamedTuple):
    """The call that the thread was waiting in has ended."""

    thread: int
    outcomes: Sequence[Outcome]
    error: Literal["", "truncated", "refused"] = ""


class Pickled(NamedTuple):
    """The size in bytes of the object that the rank has just sent."""

    size: int


Rule = Literal[
    "send_changed",
    "send_freed",
    "receive_changed",
    "receive_read",
    "receives_overlap",
    "bytes_overwritten",
    "sends_pending_receive",
    "receives_into_pending_send",
    "sends_what_it_fills",
    "temporary_part",
    "temporary",
    "unused_copy",
    "wrong_type",
    "too_short",
    "never_finished",
]


class BrokenRule(NamedTuple):
    """A mistake that one rank can see alone. The first site is the call that it is about."""

    rule: Rule
    sites: Sequence[CodeSite]
    details: Sequence[str] = ()


class Pulse(NamedTuple):
    """The rank has made no MPI call for a while."""

    site: CodeSite | None  # where its main thread is
    threads: int  # those that are not just waiting for another thread to end


class Draws(NamedTuple):
    """The seeded generators that a rank drew from, and fingerprints of what it then passed on."""

    streams: dict[str, CodeSite]  # the line that seeded it, by a fingerprint of where it stopped
    passed_on: dict[CodeSite, list[int]]


class Compiled(NamedTuple):
    """The rank has loaded compiled code that can call MPI, unheard."""

    name: str


class Ended(NamedTuple):
    """The program has ended on this rank."""

    failure: str = ""
    site: CodeSite | None = None  # where it failed


class Refused(NamedTuple):
    """The rank cannot go on under pilab, for a reason that is no mistake of the program's."""

    reason: str


Event = Entered | Returned | Pickled | BrokenRule | Pulse | Draws | Compiled | Ended | Refused
Note = Callable[[Event], None]
