"""Words counts and lists, and keeps others' text from acting on a terminal or a spreadsheet."""

import re
from collections.abc import Collection, Iterable

# Control characters, direction overrides and lone surrogates. Tab and newline are harmless.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out each character that a terminal would obey."""
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def spreadsheet_cell(text: str) -> str:
    """Mark the text so that a spreadsheet does not take it for a formula."""
    text = printable(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def last_lines(text: str, count: int = 10, width: int = 200) -> str:
    """Cut a program's output to its end, short enough to quote in a message."""
    return "\n".join(line[:width] for line in text.strip().splitlines()[-count:])


def counted(count: int, noun: str) -> str:
    """Put a count before its noun, as in "1 rank" or "4 ranks"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_spans(numbers: Iterable[int]) -> str:
    """List whole numbers in few words, such as "1 and 2" or "0, 2 to 7 and 9"."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[str] = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else "".join(parts)


def ranks_named(numbers: Collection[int]) -> str:
    """Put ranks into words, such as "rank 1", "ranks 1 and 2" or "ranks 0, 2 to 7 and 9"."""
    return f"{'rank' if len(numbers) == 1 else 'ranks'} {in_spans(numbers)}"
