"""Holds the output that a lesson shows to the output got."""

import re
from collections.abc import Collection

NUMBER = r"[-+]?\d[\d,]*(?:\.\d+)?(?:e[-+]?\d+)?"
VARYING = {
    # Seconds, and short decimals. Pi, with six, stays exact.
    "timings": r"(?<![\d.])\d+\.(?:\d+(?= s\b)|\d{1,4}(?![\d.]*\d))",
    "numbers": NUMBER,
}
GAP = "..."
# Open MPI says this whenever the ssh that it started wins a race with it.
HARMLESS = re.compile(r"^\[\S+\] plm:[rs]sh: Warning: setpgid.* failed in parent.*$", re.MULTILINE)

Patterns = list[re.Pattern[str] | None]  # None stands for any number of lines


def line_pattern(shown: str, notes: Collection[str]) -> re.Pattern[str]:
    """Runs of spaces and rules may change length, and ... stands for any text."""
    varying = [VARYING[kind] for kind in VARYING if kind in notes]
    wild = "|".join([re.escape(GAP), r"\s+", r"([-=─━#█])\1{2,}", *varying])
    pattern, position = "", 0
    for found in re.finditer(wild, shown := shown.strip()):
        pattern += re.escape(shown[position : found.start()])
        if found[0] == GAP:
            pattern += ".*"
        elif found[0].isspace():
            pattern += r"\s+"
        else:
            pattern += f"{re.escape(found[1])}+" if found[1] else rf"\s*{NUMBER}"
        position = found.end()
    return re.compile(pattern + re.escape(shown[position:]))


def align(shown: str, got: str, notes: Collection[str]) -> list[str] | None:
    """The lines shown, each replaced by the line got that it matches; None if any has none."""
    shown_lines = shown.splitlines()
    wanted = [index for index, line in enumerate(shown_lines) if line.strip()]
    lines = [line.rstrip() for line in HARMLESS.sub("", got).splitlines() if line.strip()]
    find = _in_any_order if "any order" in notes else _in_order
    patterns = [
        None if shown_lines[index].strip() == GAP else line_pattern(shown_lines[index], notes)
        for index in wanted
    ]
    matches = find(patterns, lines)
    if matches is None:
        return None
    for index, line in zip(wanted, matches, strict=True):
        if GAP not in shown_lines[index]:
            shown_lines[index] = line
    return shown_lines


def _in_order(patterns: Patterns, lines: list[str]) -> list[str] | None:
    if not patterns:
        return None if lines else []
    first, *rest = patterns
    if first is None:
        for skipped in range(len(lines) + 1):
            if (matches := _in_order(rest, lines[skipped:])) is not None:
                return [GAP, *matches]
    elif lines and first.fullmatch(lines[0].strip()):
        matches = _in_order(rest, lines[1:])
        return None if matches is None else [lines[0], *matches]
    return None


def _in_any_order(patterns: Patterns, lines: list[str]) -> list[str] | None:
    left, matches = list(lines), []
    for pattern in patterns:
        line = next((each for each in left if pattern and pattern.fullmatch(each.strip())), "")
        if pattern and not line:
            return None
        if line:
            left.remove(line)
        matches.append(line)
    return None if left and None not in patterns else matches
