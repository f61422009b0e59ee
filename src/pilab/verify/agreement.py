"""Checks that the two ends of a message, or the ranks of a collective call, agree."""

from pilab.base.text import counted
from pilab.inside.verify.events import ANY, OBJECT, Payload
from pilab.verify.findings import Finding, RankLine, Severity, on
from pilab.verify.mailboxes import Started

_SAME_CALLS = "Every rank must make the same collective calls, in the same order."
_MIXED_UP = "MPI pairs collective calls by their order alone, so it hangs or mixes up the data."
_AS_SENT = "Each count must be what that rank sends: `counts = comm.allgather(part.size)`."
_TRUE_COUNTS = {
    "gatherv": _AS_SENT,
    "allgatherv": _AS_SENT,
    "scatterv": "Make each rank's array as long as its own count: `counts[comm.rank]`.",
    "alltoallv": "Exchange the counts first: `receive_counts = comm.alltoall(send_counts)`.",
}


def amount(payload: Payload | None, size: int | None) -> str:
    """Say how much a message holds, as in "5 float64" or "40 bytes"."""
    if size is None:
        return "an object" if payload and payload.types == OBJECT else "a message"
    if payload and len(payload.types) == 1 and payload.types != OBJECT:
        return f"{size // payload.item:,} {payload.types[0]}"
    return counted(size, "byte")


def _places(*ends: Started) -> tuple[RankLine, ...]:
    return tuple(place for end in ends for place in on(end.rank, end.operation.site))


def overflows(send: Started, receive: Started) -> bool:
    """Say whether a message is known to be larger than its room. If it arrived, it was not."""
    given, room = (
        each.size if each else None for each in (send.operation.gives, receive.operation.takes)
    )
    has_arrived = receive.outcome is not None and receive.outcome.size is not None
    return isinstance(given, int) and isinstance(room, int) and given > room and not has_arrived


def check_message(send: Started, receive: Started) -> Finding | None:
    """Compare what was sent with the room that was made for it."""
    gives, outcome = send.operation.gives, receive.outcome
    takes = (outcome and outcome.takes) or receive.operation.takes
    if not (gives and takes):
        return None
    if takes.types == OBJECT == gives.types:
        is_too_large = receive.was_truncated or overflows(send, receive)
        return _object_too_large(send, receive) if is_too_large else None
    if gives == takes:
        return None
    came = outcome.size if outcome else None
    if came is not None and gives.size not in (None, came):  # Two threads' messages were swapped.
        return None
    if finding := _compare_types(send, gives, receive, takes):
        return finding
    if not (isinstance(gives.size, int) and isinstance(takes.size, int)):
        return None
    happened = _amounts(send, gives, gives.size, receive, takes, takes.size)
    if gives.size > takes.size:
        matters = "The message does not fit: MPI stops with 'Message truncated'."
        fix = "Give both ends the same length."
        return Finding("count_mismatch", "error", happened, matters, fix, _places(send, receive))
    if gives.size == takes.size or not gives.size or not receive.operation.site.direct:
        return None
    if outcome is None or outcome.size_was_asked:
        return None
    matters = "The rest of the array keeps its old values, and nothing asks how much came."
    fix = "Give both ends the same length, or pass a Status and use its Get_count."
    return Finding("count_mismatch", "warning", happened, matters, fix, _places(send, receive))


def _object_too_large(send: Started, receive: Started) -> Finding:
    return Finding(
        "count_mismatch",
        "error",
        f"Rank {send.rank} sends an object that is too large for rank {receive.rank}'s "
        f"{receive.operation.site.call}.",
        "irecv makes its room before it knows the size: 32 kB, unless it is given a buffer.",
        "Use recv, which takes any size, or give more room: irecv(bytearray(10_000_000), ...).",
        _places(send, receive),
    )


def _amounts(
    giver: Started, gives: Payload, given: int, taker: Started, takes: Payload, taken: int
) -> str:
    verb = "is given" if takes is taker.operation.gives else "has room for"
    return (
        f"Rank {giver.rank} gives {giver.operation.site.call} {amount(gives, given)}, but rank "
        f"{taker.rank}'s {taker.operation.site.call} {verb} "
        f"{amount(takes, taken)}."
    )


def _compare_types(
    giver: Started, gives: Payload, taker: Started, takes: Payload
) -> Finding | None:
    given, taken = gives.types, takes.types
    if not (given and taken) or gives.size == 0 or given == taken[: len(given)]:
        return None
    words = [" and ".join(types).replace("object", "a pickled object") for types in (given, taken)]
    happened = (
        f"Rank {giver.rank}'s {giver.operation.site.call} has {words[0]}, but rank "
        f"{taker.rank}'s {taker.operation.site.call} has {words[1]}."
    )
    matters = "MPI copies the bytes and does not convert them, so the numbers come out as nonsense."
    fix = "Give both arrays the same dtype. np.zeros and np.empty make float64 unless told."
    if OBJECT in (given, taken):
        matters = (
            "A pickle and an array's numbers are different bytes, and neither reads the other."
        )
        fix = "Pair send with recv, or Send with Recv: both small letters, or both capitals."
    # Bytes may be a way to carry anything, and these others keep their meaning, or most of it.
    pair = {given[0].removeprefix("u"), taken[0].removeprefix("u")}
    is_alike = len(pair) == 1 or pair in ({"complex128", "float64"}, {"complex64", "float32"})
    fits = gives.size == takes.size or OBJECT in (given, taken)
    is_plain = len(given) == len(taken) == 1
    severity: Severity = (
        "warning" if is_plain and fits and (is_alike or "int8" in pair) else "error"
    )
    return Finding("dtype_mismatch", severity, happened, matters, fix, _places(giver, taker))


def _same_as(call: str) -> str:
    """Return one name for the calls that are the same to MPI."""
    return {"barrier": "Barrier", "Clone": "Dup"}.get(call, call.removesuffix("_with_info"))


def check_same_call(first: Started, other: Started) -> Finding | None:
    """Compare two ranks' calls, roots and operations, which must agree for it to end at all."""
    mine, theirs = first.operation, other.operation
    call, ranks = mine.site.call, (f"Rank {first.rank}", f"rank {other.rank}")
    if _same_as(call) != _same_as(theirs.site.call):
        happened = f"{ranks[0]} calls {call} where {ranks[1]} calls {theirs.site.call}."
        matters, fix = _MIXED_UP, _SAME_CALLS
    elif mine.peer != theirs.peer and ANY not in (mine.peer, theirs.peer):
        roots = [each.ranks.index(each.peer) for each in (mine, theirs)]
        happened = f"{ranks[0]} calls {call} with root {roots[0]}, but {ranks[1]} with {roots[1]}."
        matters = "The ranks disagree about who has the data, so it hangs or the data is lost."
        fix = "Give every rank the same root."
    elif mine.op != theirs.op and "?" not in (mine.op, theirs.op):
        happened = (
            f"{ranks[0]} calls {call} with MPI.{mine.op}, but {ranks[1]} with MPI.{theirs.op}."
        )
        matters = "Each rank does a part of the reduction, so the result is a mixture."
        fix = "Give every rank the same op."
    else:
        return None
    return Finding("collective_mismatch", "error", happened, matters, fix, _places(first, other))


def check_same_data(giver: Started, taker: Started) -> Finding | None:
    """Compare what one rank gives a collective call with what another, or itself, expects."""
    gives = giver.operation.gives
    takes = taker.operation.takes
    if takes is None and taker.operation.op:  # In a reduction, what all give must agree too.
        takes = taker.operation.gives
    if not (gives and takes) or (gives == takes and isinstance(gives.size, int)):
        return None
    given, taken = _size_for(gives, taker), _size_for(takes, giver)
    gives, room = gives._replace(size=given), takes._replace(size=taken)
    if finding := _compare_types(giver, gives, taker, room):
        return finding
    if given == taken:
        return None
    return Finding(
        "count_mismatch",
        "error",
        _amounts(giver, gives, given, taker, takes, taken),
        "In a collective call the amounts must be equal: otherwise data is cut off, or gaps stay.",
        _how_to_agree(giver.operation.site.call),
        _places(giver, taker),
    )


def _how_to_agree(call: str) -> str:
    """Only some calls have a form for amounts that differ, and this call may be that form."""
    name = call.removesuffix("_init")
    if advice := _TRUE_COUNTS.get(name.lower().removeprefix("i")):
        return advice
    same = "Work out the lengths in the same way on every rank."
    if not name.lower().endswith(("gather", "scatter", "alltoall")):
        return f"{same} If only one rank knows the length, bcast that first."
    uneven = call.replace(name, f"{name}v")
    return f"{same} If they are meant to differ, use {uneven}, with each rank's true count."


def _size_for(payload: Payload, other: Started) -> int:
    if isinstance(payload.size, tuple):
        return payload.size[other.operation.ranks.index(other.rank)]
    return payload.size or 0
