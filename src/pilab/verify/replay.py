"""Replays the ranks' calls as an MPI that buffers nothing would run them.

A program that is correct ends under any MPI, so it ends here too. Where the replay is stuck and
the real run went on, the run was lucky. Only what is under way is kept, so a long run is cheap.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from pilab.base.text import ranks_named
from pilab.inside.verify.events import (
    ANY,
    OBJECT,
    BrokenRule,
    Compiled,
    Draws,
    Ended,
    Entered,
    Event,
    Payload,
    Pickled,
    Pulse,
    Refused,
    Returned,
)
from pilab.verify.agreement import amount, check_message, overflows
from pilab.verify.findings import Finding, Findings, RankLine, on
from pilab.verify.mailboxes import Started
from pilab.verify.meetings import Meetings, Rendezvous
from pilab.verify.picture.sketch import Sketch
from pilab.verify.rules import finding_for
from pilab.verify.stalls import Stall, deadlock, needs_buffering, stall_of, stuck_ranks
from pilab.verify.state import Exchange, RankState, Wait


class Replay:
    """Takes each rank's events as they come, and collects the findings and the picture."""

    def __init__(self, ranks: int) -> None:
        self.ranks = [RankState(number) for number in range(ranks)]
        self.findings, self.sketch = Findings(), Sketch(ranks)
        self.exchange = Exchange(Meetings(self.findings.add, self._met), self._deliver)
        self.refusal = ""
        self.sees_all = True  # false once a message has come from code that pilab cannot hear
        self.compiled = ""  # the name of compiled code that can call MPI, if a rank loaded any
        self._is_deadlocked = False
        # For each line that takes whatever comes first: the ranks whose messages it took.
        self.choices: defaultdict[RankLine, set[int]] = defaultdict(set)

    def add(self, rank: int, events: Iterable[Event]) -> None:
        self.ranks[rank].events.extend(events)

    def advance(self, lagging: Collection[int] = ()) -> None:
        """Replay all that can be. A `lagging` rank may have got further than it has yet said."""
        while sum(map(self._advance, self.ranks)) or self._release(lagging):
            pass
        self.exchange.tidy()

    def stuck(self, threads_help: bool = True) -> set[int]:
        """Find the ranks that can never go on. Call `advance` first."""
        return (
            stuck_ranks(self.ranks, self.exchange, False, threads_help) if self.sees_all else set()
        )

    def is_overrun(self) -> bool:
        """Say whether a rank waits for a message that is too large for it."""
        waits = (wait for rank in self.ranks for wait in rank.waits.values())
        receives = (e for wait in waits for e in wait.awaited if e.operation.role == "receive")
        return any(each.partner and overflows(each.partner, each) for each in receives)

    def report_deadlock(self, stuck: set[int]) -> None:
        stall, self._is_deadlocked = stall_of(stuck, self.ranks, self.exchange), True
        self.sketch.add_stall(stall, is_real=True)
        if finding := deadlock(stall, self.ranks, self.exchange):
            self.findings.add(finding)

    def finish(self) -> None:
        """Replay the rest, and report what is left over if every rank reached its end."""
        self.advance()
        while held := [w for rank in self.ranks for w in rank.waits.values() if w.returned]:
            held[0].released = True  # It needs a rank whose last events were lost.
            self.advance()
        is_whole = self.sees_all and all(rank.has_finished for rank in self.ranks)
        for mailbox in list(self.exchange.mailboxes.values()):
            mailbox.guess_the_rest()
            for send in mailbox.sends():
                self.sketch.add_message(send, None)
                if is_whole:
                    self.findings.add(_never_received(send))
        for rank in self.ranks:
            for started in rank.started.values():
                if started.operation.role == "receive" and started.partner:
                    self._deliver(started, ended=True)
            self.sketch.add_end(rank.number, rank.steps, rank.ended)
        for meeting in self.exchange.meetings.under_way.values():
            self.sketch.add_meeting(meeting)
        for finding in self.exchange.meetings.never_joined() if is_whole else ():
            self.findings.add(finding)
        # One unheard receive or wait puts the replay out of step. A job that hung is still wrong.
        if self.compiled and not self._is_deadlocked:
            self.findings.doubt(f"That is not certain: {self.compiled} may call MPI unseen.")

    def _advance(self, rank: RankState) -> bool:
        events, before = rank.events, len(rank.events)
        while events:
            event = events[0]
            if type(event) is Entered:
                self._enter(rank, event)
            elif type(event) is Returned:
                if not self._return(rank, event):
                    break
            else:
                self._note(rank, event)
            rank.pulse = event if type(event) is Pulse else None
            events.popleft()
        return len(events) < before

    def _note(self, rank: RankState, event: Event) -> None:
        if isinstance(event, BrokenRule):
            self.findings.add(finding_for(event, rank.number))
            self.sketch.add_broken_rule(rank.number, rank.steps, event)
        elif isinstance(event, Pickled) and (send := rank.last_send):
            send.operation = send.operation._replace(gives=Payload(OBJECT, event.size))
        elif isinstance(event, Draws):
            rank.draws = event
        elif isinstance(event, Compiled):
            self.compiled = self.compiled or event.name
        elif isinstance(event, Ended):
            rank.ended = event
        elif isinstance(event, Refused):
            self.refusal = self.refusal or event.reason

    def _enter(self, rank: RankState, event: Entered) -> None:
        rank.steps, rank.last_send, rank.last_call = rank.steps + 1, None, event.site
        for operation in event.started:
            started = Started(rank.number, operation, rank.steps, operation.peer, operation.tag)
            rank.started[operation.number] = started
            if operation.role == "send":
                rank.last_send = started
                self.exchange.mailbox(started).add_send(started)
            elif operation.role == "receive":
                self.exchange.mailbox(started).add_receive(started)
            elif operation.role == "collective":
                self.exchange.meetings.join(started)
        if event.waits_for != "nothing":
            awaited = [rank.started[number] for number in event.awaited if number in rank.started]
            rank.waits[event.thread] = Wait(event, rank.steps, awaited)

    def _return(self, rank: RankState, event: Returned) -> bool:
        """Let a call return if it could have without buffering, and say whether it did."""
        wait = rank.waits.get(event.thread)
        if wait is None:  # A call that waits for nothing has failed.
            self._learn_outcomes(rank, event, None)
            return True
        if wait.returned is None:
            wait.returned, wait.ended = event, self._learn_outcomes(rank, event, wait)
        # Another thread might have made the calls that come later, so a crowded rank is not held.
        if not (wait.released or wait.entered.crowded or event.error):
            for started in wait.ended:
                if not started.partner and self.exchange.needs(started):
                    return False
        del rank.waits[event.thread]
        return True

    def _learn_outcomes(self, rank: RankState, event: Returned, wait: Wait | None) -> list[Started]:
        ended = []
        for outcome in event.outcomes:
            if (started := rank.started.pop(outcome.number, None)) is None:
                continue
            role = started.operation.role
            never_happened = event.error == "refused" and not (
                wait and _has_received(wait, started)
            )
            if never_happened and role == "collective":
                self.exchange.meetings.unfollowed.add(started.operation.communicator)
            if never_happened or outcome.cancelled:
                if role in ("send", "receive"):
                    self.exchange.mailbox(started).withdraw(started)
                continue
            ended.append(started)
            if role == "probe":
                started.source, started.tag = outcome.source, outcome.tag
            elif role == "receive" and outcome.source != ANY:
                self.exchange.mailbox(started).narrow(started, outcome.source, outcome.tag)
            started.outcome, started.was_truncated = outcome, event.error == "truncated"
            started.ended_at = (wait.step, wait.entered.site) if wait else None
            if role == "receive" and started.partner:
                self._deliver(started)
            if wait and role in ("receive", "probe") and not wait.entered.crowded:
                self._note_choice(started, wait)
        return ended

    def _note_choice(self, started: Started, wait: Wait) -> None:
        if started.operation.peer == ANY or wait.entered.waits_for != "all":
            site = wait.entered.site
            self.choices[RankLine(started.rank, site.file, site.line)].add(started.source)

    def _deliver(self, receive: Started, ended: bool = False) -> None:
        """Check and draw a message, once its receive is both paired and over."""
        if (send := receive.partner) and (ended or receive.outcome):
            self.sketch.add_message(send, receive)
            self._confirm(send)
            if finding := check_message(send, receive):
                self.findings.add(finding)

    def _met(self, meeting: Rendezvous) -> None:
        self.sketch.add_meeting(meeting)
        for part in meeting.parts:
            if part.operation.communicator not in self.exchange.meetings.muddled:
                self._confirm(part)

    def _confirm(self, started: Started) -> None:
        if (stall := started.suspicion) and self.sees_all:
            self.findings.add(needs_buffering(stall, started))
            self.sketch.add_stall(stall, is_real=False)
        started.suspicion = None

    def _release(self, lagging: Collection[int]) -> bool:
        """Let one call go that really returned but cannot in the replay. Say if there was one."""
        if not any(wait.returned for rank in self.ranks for wait in rank.waits.values()):
            return False
        stuck = stuck_ranks(self.ranks, self.exchange, as_it_went=True)
        if any(number in lagging and not self.ranks[number].events for number in stuck):
            return False  # The call that it seems to be in may be the one that did not wait.
        held = [
            (wait, started)
            for number in sorted(stuck)
            for wait in self.ranks[number].waits.values()
            for started in wait.ended
            if self.exchange.needs(started)
        ]
        if not held:
            return False
        stall = stall_of(self.stuck(), self.ranks, self.exchange)
        wait, lucky = min(held, key=lambda pair: _unlikeliness(pair[1], stall))
        wait.released = True
        if lucky.operation.role in ("receive", "probe"):
            self.sees_all = False
        elif any(each.started is lucky for each in stall.cycle):
            # That is reported once the other end comes. If it never does, the mistake is another.
            lucky.suspicion = stall
        return True


def _has_received(wait: Wait, started: Started) -> bool:
    """Say whether a receive that raised had its message, and failed only to unpickle it."""
    return started.operation.role == "receive" and wait.entered.site.call.islower()


def _unlikeliness(started: Started, stall: Stall) -> tuple[bool, bool, bool, bool]:
    """Sort operations so that the likeliest to have ended without waiting comes first."""
    operation, call = started.operation, started.operation.site.call.lower()
    is_root = operation.peer == started.rank
    only_gives = (
        is_root if "bcast" in call or "scatter" in call else operation.peer != ANY and not is_root
    )
    may_not_wait = "ssend" not in call if operation.role == "send" else only_gives or "scan" in call
    is_in_cycle = any(each.started is started for each in stall.cycle)
    is_receive = operation.role in ("receive", "probe")
    return is_receive, not may_not_wait, not is_in_cycle, operation.role != "send"


def _never_received(send: Started) -> Finding:
    operation = send.operation
    size = operation.gives.size if operation.gives else None
    what = amount(operation.gives, size if isinstance(size, int) else None)
    return Finding(
        "message_never_received",
        "error" if operation.site.direct else "warning",  # A library may know that it is harmless.
        f"Rank {send.rank} sent {what} with tag {operation.tag} to "
        f"{ranks_named([operation.peer])}, which never received it.",
        "Its data is missing from the result, and a larger message would hang the sender.",
        "Give every send a receive: compare the loops' ranges, the ranks and the tags. "
        "To send to nobody, use MPI.PROC_NULL.",
        on(send.rank, operation.site),
    )
