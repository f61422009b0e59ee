"""What a call to a learner's code gave, and how a check says that it is wrong."""

import re
import textwrap
from dataclasses import dataclass
from typing import Any, NoReturn

from pilab.base.text import in_spans, last_lines, printable
from pilab.checks.digits import lost_decimals, lost_digits
from pilab.checks.values import as_typed, brief, first_difference, plain, same
from pilab.verify.findings import Finding

NOTHING_RETURNED = "Nothing came back: the TODO is not done yet, or a `return` is missing."
_QUOTED = re.compile(r"(?<!\w)'[^'\n]*'")


def refuse(message: str) -> NoReturn:
    """Fail the check that is running, with no traceback."""
    import pytest

    pytest.fail(message, pytrace=False)


def report(called: str, got: str, expected: str, cause: str, printed: str = "") -> str:
    """Line up the parts of a failure. An empty part is left out."""
    parts = {
        "Called": called,
        "Got": got,
        "Expected": expected,
        "Likely cause": cause,
        "It printed": last_lines(printed, 5, 80),
    }
    return _lined_up(parts)


def with_finding(failure: str, finding: Finding | None) -> str:
    """Add what `pilab verify` would say of the call."""
    if finding is None:
        return failure
    numbers = {place.line for place in finding.places}
    where = f"{'line' if len(numbers) == 1 else 'lines'} {in_spans(numbers)}"
    is_said = finding.happened in " ".join(failure.split())
    words = "" if is_said else f" {finding.happened} {finding.matters}"
    parts = {f"MPI {finding.severity}": f"{finding.title}, at {where}.{words}", "Fix": finding.fix}
    return f"{failure}\n{_lined_up(parts)}"


def _lined_up(parts: dict[str, str]) -> str:
    lines = []
    for label, text in parts.items():
        wrapped = [piece for line in printable(text).splitlines() for piece in _wrap(line)]
        labels = [f"{label}:"] + [""] * len(wrapped)
        lines += [f"{name:14}{piece}" for name, piece in zip(labels, wrapped, strict=False)]
    return "\n".join(lines)


def _wrap(line: str) -> list[str]:
    """Wrap a line, but never inside a number or a string, so that a call can still be pasted."""
    glued = _QUOTED.sub(lambda quoted: quoted[0].replace(" ", "\0"), line)
    pieces = textwrap.wrap(glued, 64, break_long_words=False, break_on_hyphens=False)
    return [piece.replace("\0", " ") for piece in pieces]


def _evident_cause(value: Any, expected: Any, got: Any, right: Any) -> str:
    """Say what the values alone show. `got` and `right` are where they first differ."""
    lists = isinstance(value, list) and isinstance(expected, list)
    # Two items may change places by chance, as when a comparison is reversed.
    if lists and len(expected) > 2 and sorted(map(repr, value)) == sorted(map(repr, expected)):
        return "These are the right values, in another order."
    if isinstance(right, float):
        return lost_decimals(got, right)
    return lost_digits(got, right) if isinstance(right, int) else ""


@dataclass(frozen=True)
class Result:
    """`value` came back from `called`. After a call on ranks it has one item a rank."""

    called: str
    value: Any
    printed: str = ""
    if_none: str = ""  # the cause to give instead, when the value is None
    proven_cause: str = ""  # the cause to give instead, since other calls have shown it

    def fail(self, expected: str, cause: str = "", got: str | None = None) -> NoReturn:
        if self.value is None and self.if_none:
            cause = self.if_none
        got = brief(self.value) if got is None else got
        refuse(report(self.called, got, expected, self.proven_cause or cause, self.printed))

    def expect(self, holds: object, expected: str, cause: str = "", got: str | None = None) -> None:
        """Fail unless `holds`. `got` describes the value, where showing it would not help."""
        if not holds:
            self.fail(expected, cause, got)

    def expect_equal(self, expected: Any, cause: str = "", tolerance: float = 1e-9) -> None:
        """Fail unless the value is the `same`. A difference too far in to see is spelled out."""
        found = first_difference(plain(self.value), plain(expected), tolerance)
        if found is None:
            return
        place, got, right = found
        cause = cause or _evident_cause(plain(self.value), plain(expected), got, right)
        looks_whole = isinstance(got, float) and float(brief(got)) == right
        if brief(plain(self.value)) != brief(plain(expected)) and not looks_whole:
            self.fail(brief(expected), cause)
        where = f" at {place}" if place else ""
        if isinstance(got, list) and isinstance(right, list):
            self.fail(f"{len(right)} items{where}", cause, f"{len(got)} items{where}")
        self.fail(as_typed(right) + where, cause, as_typed(got) + where)

    def rule_out(self, mistake: Any, expected: str, cause: str, tolerance: float = 1e-9) -> None:
        """Fail if the value is the one that a known mistake gives."""
        self.expect(not same(self.value, mistake, tolerance), expected, cause)
