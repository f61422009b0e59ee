"""A mistake that was found, and the collection in which each is kept only once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from pilab.inside.verify.events import CodeSite

MOST_FINDINGS = 100

Severity = Literal["error", "warning"]
Kind = Literal[
    "deadlock",
    "send_needs_buffering",
    "message_never_received",
    "request_never_finished",
    "dtype_mismatch",
    "count_mismatch",
    "collective_mismatch",
    "send_buffer_changed",
    "receive_buffer_used",
    "receive_into_temporary",
    "order_dependent",
    "same_random_stream",
    "program_failed",
    "unfinished",
]


class RankLine(NamedTuple):
    """A line of the program, on one rank."""

    rank: int
    file: str
    line: int


def on(rank: int, *sites: CodeSite | None) -> tuple[RankLine, ...]:
    return tuple(RankLine(rank, site.file, site.line) for site in sites if site)


@dataclass(frozen=True)
class Finding:
    """An error is certain from what was seen. A warning could be intended."""

    kind: Kind
    severity: Severity
    happened: str
    matters: str
    fix: str
    places: tuple[RankLine, ...] = ()

    @property
    def title(self) -> str:
        return self.kind.replace("_", " ")

    @property
    def message(self) -> str:
        return " ".join(filter(None, (self.happened, self.matters, self.fix)))


class Findings:
    """Keeps one finding for each kind and set of lines, with all the ranks that it concerns."""

    def __init__(self) -> None:
        self._by_lines: dict[object, Finding] = {}

    def add(self, finding: Finding) -> None:
        key = finding.kind, finding.severity, frozenset(place[1:] for place in finding.places)
        first = self._by_lines.get(key, finding)
        if key in self._by_lines or len(self._by_lines) < MOST_FINDINGS:
            places = tuple(dict.fromkeys(first.places + finding.places))
            self._by_lines[key] = replace(first, places=places)

    def doubt(self, reason: str) -> None:
        """Make a warning of each error, since it has turned out not to be certain."""
        findings, self._by_lines = list(self), {}
        for each in findings:
            if each.severity == "error":
                each = replace(each, severity="warning", happened=f"{each.happened} {reason}")
            self.add(each)

    def __iter__(self) -> Iterator[Finding]:
        """Yield the errors first, each group in the order in which it was found."""
        return iter(sorted(self._by_lines.values(), key=lambda each: each.severity))


def has_error(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def ranks_by_line(finding: Finding) -> dict[tuple[str, int], list[int]]:
    """Group a finding's places by file and line."""
    lines: dict[tuple[str, int], list[int]] = {}
    for rank, file, line in sorted(finding.places, key=lambda place: place[1:]):
        lines.setdefault((file, line), []).append(rank)
    return lines
