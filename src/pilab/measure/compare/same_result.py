"""Holds every run to the result that the first one printed."""

import re
import reprlib

from pilab.base.errors import PilabError, UsageError
from pilab.base.text import last_lines
from pilab.measure.compare.tolerance import ResultsDiffer, Tolerance, advice_on, text_gap

# A byte that is not UTF-8 arrives as a lone surrogate, which `\w` misses and JSON cannot hold.
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)}
_STRAY_OR_ITS_MARK = re.compile(r"[\udc80-\udcff]|\ufffd(?=\[x)")


class SameResult:
    """Requires every run to print the same matches of a pattern as the first did."""

    def __init__(
        self,
        pattern: str,
        result: list[str] | None = None,
        source: str = "",
        tolerance: Tolerance | None = None,
    ) -> None:
        try:
            self.pattern = re.compile(pattern, re.MULTILINE)
        except (re.error, OverflowError, RecursionError) as error:
            raise UsageError(
                f"--same needs a regular expression, and '{pattern}' is not one: {error}.",
                "Put \\ before a bracket, + or * that stands for itself.",
            ) from error
        self.result, self.source, self.tolerance = result, source, tolerance
        self.firsts: dict[str, list[str]] = {}  # This holds each command's first result.

    def check(self, name: str, output: str) -> None:
        found = self._matches(output.replace("\r\n", "\n"))
        if not found:
            cause = f"Nothing that {name} printed matches --same '{self.pattern.pattern}'."
            if not output.strip():
                fix = "It printed nothing on standard output; 2>&1 adds standard error."
                raise PilabError(cause, fix)
            fix = "Fit the pattern to its output, which ends:"
            raise PilabError(cause, fix, details=last_lines(_spelled_out(output)))
        own = self.firsts.setdefault(name, found)
        if self.result is None:
            self.result, self.source = found, name
        if self._all_agree(self.result, found):
            return
        if not self._all_agree(own, found):
            was, now, advice = self._difference(own, found)
            raise PilabError(
                f"{name} differs from itself: two of its runs printed different results, "
                "so the times are not compared.",
                advice or "Give it a fixed random seed, or match only the answer and not a timing.",
                details=f"  {name} printed {was}\n  {name} later printed {now}",
            )
        was, now, advice = self._difference(self.result, found)
        raise ResultsDiffer(
            "The results differ, so the times are not compared.",
            advice or "Fix the answer first, or narrow --same if it has matched a timing.",
            details=f"  {self.source} printed {was}\n  {name} printed {now}",
        )

    def _matches(self, output: str) -> list[str]:
        """The pattern sees a stray byte as a Latin-1 letter, but the result keeps the byte."""
        groups = range(1, self.pattern.groups + 1) or [0]
        matches = self.pattern.finditer(output.translate(_AS_LATIN_1))
        parts = ([output[slice(*match.span(group))] for group in groups] for match in matches)
        return [_spelled_out(" ".join(part)) for part in parts if any(part)]

    def _all_agree(self, first: list[str], found: list[str]) -> bool:
        return len(first) == len(found) and all(map(self._agree, first, found))

    def _agree(self, a: str, b: str) -> bool:
        return text_gap(a, b, self.tolerance) is None if self.tolerance else a == b

    def _difference(self, first: list[str], found: list[str]) -> tuple[str, str, str | None]:
        """Return the first match that differs, as it was and as it is, and any advice."""
        pairs = enumerate(zip(first, found, strict=False))
        at = next((at for at, pair in pairs if not self._agree(*pair)), min(len(first), len(found)))
        short = reprlib.Repr()
        short.maxstring = 200
        was, now = (short.repr(r[at]) if r[at:] else "nothing more" for r in (first, found))
        if sorted(found) == sorted(first):
            return (
                was,
                now,
                "Only the order differs. If that does not matter, end each with | sort.",
            )
        gap = text_gap("\n".join(first), "\n".join(found), self.tolerance or Tolerance())
        return was, now, advice_on(gap, self.tolerance)


def _spelled_out(text: str) -> str:
    """Write each stray byte as a mark and its number, so that no other bytes give the same text."""

    def spell(stray: re.Match[str]) -> str:
        return "".join(f"\ufffd[x{byte:x}]" for byte in stray[0].encode(errors="surrogateescape"))

    return _STRAY_OR_ITS_MARK.sub(spell, text)
