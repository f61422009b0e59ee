"""Works out which ranks can never go on in the replay, and why."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple

from pilab.base.text import ranks_named
from pilab.inside.verify.events import ANY, CodeSite
from pilab.verify.agreement import check_same_call
from pilab.verify.findings import Finding, Kind, RankLine, on
from pilab.verify.mailboxes import Started
from pilab.verify.state import Exchange, RankState, Wait
from pilab.verify.waiting import Waiter, cycle_in, way_out, who_waits

FOR_EVER = "The program would never end."


class Blocked(NamedTuple):
    """A call that cannot end, the operation that holds it up, and the ranks that could help."""

    rank: int
    step: int
    site: CodeSite
    started: Started
    needs: Sequence[int]

    @property
    def places(self) -> tuple[RankLine, ...]:
        return on(self.rank, self.started.operation.site, self.site)


@dataclass(frozen=True)
class Stall:
    """Ranks that are stuck. `cycle` is empty if they all wait, in the end, for ranks that ended."""

    blocked: dict[int, Blocked]
    cycle: list[Blocked]

    @property
    def waiters(self) -> list[Waiter]:
        return [Waiter(b.rank, b.site.call, b.started.operation.role) for b in self.cycle]


def stuck_ranks(
    ranks: Sequence[RankState], exchange: Exchange, as_it_went: bool, threads_help: bool = True
) -> set[int]:
    """Find the ranks that no other rank can ever free. The rest are given every chance."""
    choices = {}
    for rank in ranks:
        if not rank.waits or rank.ended or (threads_help and _has_a_free_thread(rank)):
            continue
        ways = [way for wait in rank.waits.values() for way in _ways(wait, exchange, as_it_went)]
        choices[rank.number] = ways
    going = {rank.number for rank in ranks if not rank.has_finished} - set(choices)
    while freed := [
        number
        for number, ways in choices.items()
        if any(all(not going.isdisjoint(group) for group in way) for way in ways)
    ]:
        going.update(freed)
        for number in freed:
            del choices[number]
    return set(choices)


def _has_a_free_thread(rank: RankState) -> bool:
    if not any(wait.entered.crowded for wait in rank.waits.values()):
        return False
    return rank.pulse is None or rank.pulse.threads > len(rank.waits)


def _ways(wait: Wait, exchange: Exchange, as_it_went: bool) -> list[list[Sequence[int]]]:
    """List the ways in which a call could end. Each is a list of groups, as `needs` gives."""
    is_exact = as_it_went and wait.returned is not None
    if wait.entered.waits_for == "a poll" and not is_exact:  # It could have said "not yet".
        return [[]]
    needs = [
        exchange.needs(each, as_it_went) for each in (wait.ended if is_exact else wait.awaited)
    ]
    if wait.entered.waits_for == "any" and needs and not is_exact:
        return needs
    return [[group for groups in needs for group in groups]]


def stall_of(stuck: set[int], ranks: Sequence[RankState], exchange: Exchange) -> Stall:
    """Describe what `stuck_ranks` found when it let receives take any message."""
    hopeless, blocked = stuck | {rank.number for rank in ranks if rank.has_finished}, {}
    for number in sorted(stuck):
        candidates = []
        for wait in ranks[number].waits.values():
            for started in wait.awaited:
                groups = [g for g in exchange.needs(started, False) if hopeless.issuperset(g)]
                if needs := sorted({rank for group in groups for rank in group}):
                    needs = sorted(set(needs) - _on_its_side(started)) or needs
                    candidates.append(Blocked(number, wait.step, wait.entered.site, started, needs))
        if candidates:
            blocked[number] = min(candidates, key=lambda each: stuck.isdisjoint(each.needs))
    # To wait for a rank that has ended is the root of the trouble, unless another could help.
    needs_of = {
        number: each.needs
        for number, each in blocked.items()
        if each.started.operation.role != "collective" or stuck.issuperset(each.needs)
    }
    return Stall(blocked, [blocked[number] for number in cycle_in(needs_of)])


def _on_its_side(started: Started) -> set[int]:
    """List the ranks that are not to blame for a wait: its own, and those in the very same call."""
    parts = started.meeting.parts if started.meeting else []
    return {started.rank, *(part.rank for part in parts if not check_same_call(started, part))}


def needs_buffering(stall: Stall, lucky: Started) -> Finding:
    """Describe a cycle that the real run got out of, because `lucky` did not wait."""
    call = next(each.site.call for each in stall.cycle if each.started is lucky)
    waits = who_waits(stall.waiters)
    kind: Kind = "send_needs_buffering"
    happened = f"{call} returned before its message was received, because MPI kept a copy."
    matters = "MPI does that for small messages only. With a larger one, the program hangs:"
    if lucky.operation.role == "collective":
        kind, happened = "collective_mismatch", f"This worked only because {call} returned early."
        matters = "A collective call may wait for all its ranks, and then the program hangs:"
    return Finding(
        kind, "error", happened, f"{matters} {waits}.", way_out(stall.waiters), _of(stall)
    )


def _of(stall: Stall) -> tuple[RankLine, ...]:
    return tuple(place for each in stall.cycle for place in each.places)


def deadlock(stall: Stall, ranks: Sequence[RankState], exchange: Exchange) -> Finding | None:
    """Describe ranks that really are stuck, unless a mismatch that was found explains it."""
    muddled = exchange.meetings.muddled
    if not stall.blocked or any(
        each.started.meeting and each.started.operation.communicator in muddled
        for each in stall.blocked.values()
    ):
        return None
    everyone = tuple(place for each in stall.blocked.values() for place in each.places)
    if stall.cycle:
        waits = who_waits(stall.waiters)
        happened = f"{waits[0].upper()}{waits[1:]}."
        found = Finding("deadlock", "error", happened, FOR_EVER, way_out(stall.waiters), everyone)
        roots = stall.cycle
    else:
        roots = [b for b in stall.blocked.values() if any(ranks[r].has_finished for r in b.needs)]
        roots = roots or list(stall.blocked.values())
        gone = [rank for rank in roots[0].needs if ranks[rank].has_finished] or roots[0].needs
        found = replace(_waits_for_the_ended(roots[0], gone), places=everyone)
    misses = (
        miss
        for root in roots
        for receive in _receives_of(root, ranks[root.rank], exchange)
        for miss in _near_misses(receive, stall, exchange)
    )
    for send, clue, fix in chain(misses, _wrong_way_round(stall.cycle, ranks, exchange)):
        places = found.places + on(send.rank, send.operation.site)
        return replace(found, happened=f"{found.happened} {clue}", fix=fix, places=places)
    return found


def _receives_of(root: Blocked, rank: RankState, exchange: Exchange) -> list[Started]:
    """List the receives that hold a call up. In Sendrecv, the send may be stuck only for them."""
    awaited = [root.started, *(each for wait in rank.waits.values() for each in wait.awaited)]
    return [
        each
        for each in awaited
        if each.operation.role in ("receive", "probe") and exchange.needs(each, False)
    ]


def _wrong_way_round(
    cycle: Sequence[Blocked], ranks: Sequence[RankState], exchange: Exchange
) -> Iterator[tuple[Started, str, str]]:
    """Yield a clue if each rank of a ring has a message from one side, and waits for the other."""
    ring = {each.rank for each in cycle}
    passed_over = {
        root.rank: (send, receive.operation.peer)
        for root in cycle
        for receive in _receives_of(root, ranks[root.rank], exchange)
        if (mailbox := exchange.mailboxes.get((receive.operation.communicator, root.rank)))
        for send in mailbox.sends()
        if send.rank in ring and receive.operation.peer not in (ANY, send.rank)
    }
    if ring and ring == set(passed_over):
        dest = cycle[0].rank
        send, source = passed_over[dest]
        yield (
            send,
            f"Rank {send.rank} sent a message to rank {dest}, which asks for rank {source}'s.",
            "Check `source` and `dest`: ranks that send to the right must receive from the left.",
        )


def _waits_for_the_ended(root: Blocked, gone: Sequence[int]) -> Finding:
    role, call = root.started.operation.role, root.started.operation.site.call
    kind: Kind = "message_never_received" if role == "send" else "deadlock"
    missing, fix = "sending that message", "Give every receive a send: compare the loops and ranks."
    if role == "send":
        missing, fix = "receiving it", "Give every send a receive: compare the loops and ranks."
    elif role == "collective":
        missing = f"calling {call}"
        fix = f"Call {call} on every rank: not inside an `if`, and equally often in a loop."
    happened = (
        f"Rank {root.rank} waits in {root.site.call}, but {ranks_named(gone)} reached the end "
        f"without {missing}."
    )
    return Finding(kind, "error", happened, FOR_EVER, fix)


def _near_misses(
    receive: Started, stall: Stall, exchange: Exchange
) -> Iterator[tuple[Started, str, str]]:
    """Yield messages that a waiting receive was perhaps meant to take, with a clue and a fix."""
    wanted = receive.operation
    for (communicator, dest), mailbox in exchange.mailboxes.items():
        for send in mailbox.sends(wanted.peer):
            sent = f"Rank {send.rank} sent a message"
            if dest != receive.rank:
                if dest not in stall.blocked:
                    yield send, f"{sent} to rank {dest}, which never took it.", "Check its `dest`."
            elif communicator != wanted.communicator:
                yield send, f"{sent} on another communicator.", "Use the same one at both ends."
            elif wanted.tag not in (ANY, send.tag):
                clue = f"{sent} with tag {send.tag}, but rank {dest} asks for tag {wanted.tag}."
                yield (
                    send,
                    clue,
                    "Use the same tag at both ends, and receive in the order of sending.",
                )
