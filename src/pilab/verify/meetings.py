"""Gathers the ranks' parts of each collective call."""

from collections.abc import Callable

from pilab.base.text import ranks_named
from pilab.inside.verify.events import Operation
from pilab.verify.agreement import check_same_call, check_same_data
from pilab.verify.findings import Finding, on
from pilab.verify.mailboxes import Started


class Rendezvous:
    """One collective call, and the ranks that have come to it."""

    def __init__(self, first: Operation) -> None:
        self.first = first
        self.parts: list[Started] = []
        self.absent = set(first.ranks)
        self._unlike: dict[object, Started] = {}  # one part for each description of the data

    def join(self, part: Started) -> list[Finding]:
        """Add a rank's part, and return its disagreements with the others."""
        self.absent.discard(part.rank)
        self.parts.append(part)
        if finding := check_same_call(self.parts[0], part):
            return [finding]
        gives, takes = part.operation.gives, part.operation.takes
        is_uneven = part.operation.site.call.removesuffix("_init").endswith("v")
        if self._unlike.setdefault(part if is_uneven else (gives, takes), part) is not part:
            return []
        pairs = (
            (a, b) for other in self._unlike.values() for a, b in [(part, other), (other, part)]
        )
        return list(filter(None, (check_same_data(*pair) for pair in pairs)))


class Meetings:
    """The collective calls that are under way, on every communicator."""

    def __init__(
        self, report: Callable[[Finding], None], met: Callable[[Rendezvous], None]
    ) -> None:
        self._report, self._met = report, met
        self.under_way: dict[tuple[str, int], Rendezvous] = {}
        self.muddled: dict[str, int] = {}  # the first call at which ranks disagreed, on each
        self.unfollowed: set[str] = set()  # the communicators on which mpi4py has refused a call

    def join(self, part: Started) -> None:
        operation, name = part.operation, part.operation.communicator
        key = name, operation.tag
        if key not in self.under_way:
            self.under_way[key] = Rendezvous(operation)
        meeting = part.meeting = self.under_way[key]
        findings = meeting.join(part)
        # After calls that differ, the later ones are out of step, which is no news.
        if name not in self.unfollowed and self.muddled.get(name, operation.tag) >= operation.tag:
            for finding in findings:
                self._report(finding)
                if finding.severity == "error":
                    self.muddled[name] = operation.tag
        if not meeting.absent:
            self._met(self.under_way.pop(key))

    def never_joined(self) -> list[Finding]:
        """Describe the first call on each communicator that some ranks left out."""
        findings, seen = [], {*self.muddled, *self.unfollowed}
        for (name, _), meeting in self.under_way.items():
            if name not in seen:
                seen.add(name)
                call, came = meeting.first.site.call, [part.rank for part in meeting.parts]
                findings.append(
                    Finding(
                        "collective_mismatch",
                        "error",
                        f"{call} was called by {ranks_named(came)}, but never by "
                        f"{ranks_named(meeting.absent)}.",
                        "Those ranks do not take part, and with more data the others would hang.",
                        f"Call {call} on every rank: not inside `if rank == ...`, and equally "
                        "often in a loop.",
                        tuple(
                            p for part in meeting.parts for p in on(part.rank, part.operation.site)
                        ),
                    )
                )
        return findings
