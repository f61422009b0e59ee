"""Says where each rank was when the job was stopped, and why they could not go on."""

from collections import defaultdict
from collections.abc import Iterator

from pilab.base.text import ranks_named
from pilab.inside.profile.records import ProcessRecord, RecordedCall, Traffic
from pilab.measure.profile.report.tables import Tables
from pilab.verify.waiting import Waiter, cycle_in, way_out, who_waits

BLOCKED_SECONDS = 0.3  # a rank that entered its call later than this may be only passing through
MOST_PLACES = 16
MAY_BE_SLOW = "The job may be only slow, or in a loop that never ends."


def _call(call: RecordedCall) -> str:
    """The call in words, such as "recv from rank 1 with tag 7"."""
    words = call.name
    if call.role == "collective":
        return words if call.tag is None else f"{words} with root {call.tag}"
    if call.role != "other":
        peer = f"rank {call.peers[0]}" if len(call.peers) == 1 else "any rank"
        words += f" {'to' if call.role == 'send' else 'from'} {peer}"
        words += f" with tag {call.tag}" if call.tag else ""
    return words


def _is_probe(call: RecordedCall) -> bool:
    """A probe looks for a message, and does not take it."""
    return call.name.lower().endswith("probe")


class StoppedJob:
    """The ranks of a job that was stopped, with the MPI calls that held each of them up."""

    def __init__(self, tables: Tables) -> None:
        ranks = tables.ranks
        self.ranks = {rank.rank: rank for rank in ranks}
        self.at, self.quoted = tables.at, tables.quoted
        self.is_serial = tables.job.ranks == 1
        self.ended = {rank.rank for rank in ranks if rank.ending == "finished"}
        # For each rank that is held up, the calls of which one at least cannot complete.
        self.blocked: dict[int, list[RecordedCall]] = {}
        for rank in ranks:
            _, inside, awaited, seconds = rank.last_seen
            held = seconds >= BLOCKED_SECONDS or rank.is_starting_mpi
            if inside and held and rank.rank not in self.ended:
                self.blocked[rank.rank] = [e for e in awaited if e.role != "other"] or [inside]

    def describe(self) -> list[str]:
        if self.is_serial:
            [rank] = self.ranks.values()
            where = f"The program {'' if self.ended else 'was '}{self._where(rank)}"
            return [where, next(self._explanations())] if self.blocked else [where]
        groups = defaultdict(list)
        for number, rank in self.ranks.items():
            groups[self._where(rank)].append(number)
        # The odd one out is the one to look at.
        rarest = sorted(groups.items(), key=lambda group: len(group[1]))[:MOST_PLACES]
        lines = [
            f"{ranks_named(numbers).capitalize()}: {where}"
            for where, numbers in sorted(rarest, key=lambda group: group[1])
        ]
        if len(groups) > len(rarest):
            lines.append(f"The other ranks were at {len(groups) - len(rarest)} more places.")
        return [*lines, next(self._explanations())]

    def _where(self, rank: ProcessRecord) -> str:
        place, inside, awaited, _ = rank.last_seen
        if rank.rank in self.ended:
            return "had reached the end of the script."
        doing = f"in {_call(inside)}" if inside else "working"
        if made := [f"{_call(each)} (line {each.code_line.line})" for each in awaited[:3]]:
            doing += f" for {', '.join(made)}"
        if len(awaited) > len(made):
            doing += ", ..."
        if place is None:
            return f"{doing}, outside your own code."
        return f"{doing}, at {self.at(place)}{self.quoted(place)}"

    def _explanations(self) -> Iterator[str]:
        """Yield each explanation that fits, the surest first."""
        going = set(self.ranks) - self.ended - set(self.blocked)
        for find in (self._wrong_address, self._different_collectives, self._peer_ended):
            for number, calls in self.blocked.items():
                for call in calls:
                    # A peer that is still going may yet make the call that is missing.
                    if not self._needs(number, call) & going and (found := find(number, call)):
                        yield found
        yield from self._cycles()
        if going and self.blocked:
            yield (
                f"No mismatch was found: {ranks_named(going)} had yet to get stuck in any MPI "
                f"call. {MAY_BE_SLOW}"
            )
        if going:
            yield f"No rank was stuck in MPI. {MAY_BE_SLOW}"
        if any(rank.is_starting_mpi for rank in self.ranks.values()):
            yield "MPI had not finished starting. `pilab doctor` checks that the ranks can meet."
        yield "pilab cannot tell why the job did not go on."

    def _needs(self, number: int, call: RecordedCall) -> set[int]:
        """The ranks that could let this call complete."""
        peers = set(call.peers) or set(self.ranks) - {number}
        if call.role != "collective":
            return peers
        return {peer for peer in peers - {number} if not self._has_joined(peer, call)}

    def _collective_of(self, number: int, call: RecordedCall) -> RecordedCall | None:
        """The collective that this rank is in, on the same communicator."""
        theirs = (each for each in self.blocked.get(number, []) if each.role == "collective")
        return next((each for each in theirs if each.communicator == call.communicator), None)

    def _has_joined(self, number: int, call: RecordedCall) -> bool:
        theirs = self._collective_of(number, call)
        return theirs is not None and (theirs.name, theirs.tag) == (call.name, call.tag)

    def _messages(self, number: int, role: str, peer: int) -> list[Traffic]:
        made = self.ranks[number].traffic if number in self.ranks else []
        to_peer = (each for each in made if each.call.peers == (peer,))
        return [e for e in to_peer if e.call.role == role and not _is_probe(e.call)]

    def _wrong_address(self, number: int, call: RecordedCall) -> str | None:
        """Find a message that was sent with another tag, or on another communicator."""
        if call.role != "receive":
            return None
        for peer in sorted(self._needs(number, call)):
            sent = self._messages(peer, "send", number)
            asked = sum(each.calls for each in self._messages(number, "receive", peer))
            if _is_probe(call) or len(call.peers) != 1:
                asked += 1  # This call is not among those that were counted.
            if sum(each.calls for each in sent) < asked:
                continue
            for other in reversed([each.call for each in sent]):
                origin = f"rank {peer} sent it a message at {self.at(other.code_line)}"
                if other.communicator != call.communicator:
                    return (
                        f"Mismatch: rank {number} waits on one communicator, "
                        f"but {origin} on another."
                    )
                if call.tag is not None and other.tag != call.tag:
                    return (
                        f"Mismatch: rank {number} waits for tag {call.tag}, but {origin} "
                        f"with tag {other.tag}. The tags must be the same."
                    )
        return None

    def _different_collectives(self, number: int, call: RecordedCall) -> str | None:
        for peer in sorted(self._needs(number, call)) if call.role == "collective" else ():
            if theirs := self._collective_of(peer, call):
                return (
                    f"Mismatch: rank {number} is in {_call(call)}, but rank {peer} is in "
                    f"{_call(theirs)}. Every rank must make the same collective calls, in the "
                    "same order and with the same root."
                )
        return None

    def _peer_ended(self, number: int, call: RecordedCall) -> str | None:
        needed = self._needs(number, call)
        gone = needed & self.ended
        if not gone or (call.role != "collective" and gone != needed):
            return None
        others_left = any(self._needs(number, each) - self.ended for each in self.blocked[number])
        if call.role != "collective" and others_left:
            return None  # of several requests, this may be one that has completed
        missing = {
            "collective": f"calling it. Every rank must call {call.name}",
            "send": "receiving the message",
            "other": "taking its part",
        }.get(call.role, "sending that message")
        return (
            f"Mismatch: rank {number} is in {_call(call)}, but {ranks_named(gone)} "
            f"reached the end without {missing}."
        )

    def _cycles(self) -> Iterator[str]:
        """Yield a deadlock, if some ranks wait only for each other."""
        needs = {
            number: {peer for call in calls for peer in self._needs(number, call)} - self.ended
            for number, calls in self.blocked.items()
        }
        while may_go_on := [n for n, peers in needs.items() if not peers or peers - set(needs)]:
            for number in may_go_on:
                del needs[number]
        if ranks := cycle_in(needs):
            calls = {number: self.blocked[number][0] for number in ranks}
            cycle = [Waiter(number, call.name, call.role) for number, call in calls.items()]
            yield f"Deadlock: {who_waits(cycle)}. {way_out(cycle)}"
