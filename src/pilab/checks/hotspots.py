"""Judges a claim about a hotspot against a profile of the learner's own file.

The learner marks the line with a comment. A number would go stale with each decorator added.
"""

import io
import re
import tokenize
from dataclasses import dataclass

from pilab.checks.probes import Line
from pilab.checks.result import Result

MARK = "# HOTSPOT"
# Spellings of the mark, closest first. Only comments with the closest one found count as marks.
WORDINGS = (r"#\s*HOTSPOT", r"HOT.?SPOT", r"(?i)#\W*hot.?spot", r"(?i)hot.?spot")
DOUBT = re.compile(r"\?|\b(guess\w*|thought|expected|wrong|no|not|todo)\b", re.IGNORECASE)
DENIAL = re.compile(
    r"\b(not|no|isn.t)\W+((the|a|real)\s+)*hot.?spot|TODO.*hot.?spot", re.IGNORECASE
)
CLEAR_LEAD = 3  # times the next line's time, or else noise could decide which is the hotspot


@dataclass(frozen=True)
class Profile:
    """The lines that ran. A line's time includes that of the functions that it calls."""

    lines: list[Line]

    def passes_time_on(self, line: Line) -> bool:
        """Whether the line calls another function of the same file."""
        called = re.findall(r"(?<![\w.])(\w+)\s*\(", line.source.partition("#")[0])
        return any(other.function in called for other in self.lines)

    @property
    def hotspot(self) -> Line:
        """The hottest of the lines that do their own work."""
        return self._own_work()[0]

    @property
    def has_clear_hotspot(self) -> bool:
        first, *others = self._own_work()
        return all(first.seconds > CLEAR_LEAD * other.seconds for other in others)

    def _own_work(self) -> list[Line]:
        working = [line for line in self.lines if not self.passes_time_on(line)]
        return sorted(working or self.lines, key=lambda line: -line.seconds)

    def share(self, line: Line) -> float:
        """Work out the line's part of the whole run, taken as the outermost function's time."""
        totals: dict[str, float] = {}
        for each in self.lines:
            totals[each.function] = totals.get(each.function, 0) + each.seconds
        return line.seconds / max(totals.values())


def percent(share: float) -> str:
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def _most_like_marks(comments: list[tokenize.TokenInfo]) -> list[tokenize.TokenInfo]:
    for wording in WORDINGS:
        if found := [each for each in comments if re.search(wording, each.string)]:
            return [each for each in found if not DOUBT.search(each.string)] or found
    return []


def marked_line(text: str) -> int:
    """Find the number of the one line of this Python source that ends in the mark."""
    comments = [
        token
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT
        and re.search("hot.?spot", token.string, re.IGNORECASE)
        and (re.search(WORDINGS[0], token.string) or not DENIAL.search(token.string))
    ]
    after_code = [token for token in comments if token.line[: token.start[1]].strip()]
    marks = [token.start[0] for token in _most_like_marks(after_code)]
    found = Result(f"a search of your file for {MARK}", marks)
    expected = f"one line of code that ends in {MARK}"
    if comments and not marks:
        cause = "Move the comment to the end of the line that you mean, after the code."
        found.fail(expected, cause, f"a comment alone on line {comments[0].start[0]}")
    cause = (
        "The TODO is not done yet: add @profile, run kernprof, then mark the line. Save the file."
    )
    found.expect(marks, expected, cause, "no marked line")
    cause = "One line takes most of the time. Leave the mark on that one only."
    found.expect(len(marks) == 1, expected, cause, f"marks on lines {', '.join(map(str, marks))}")
    return marks[0]


def expect_hotspot(profiled: Result, number: int) -> None:
    """Fail unless that line is the hotspot of `profiled`, a result of `steady_lines`."""
    profile = Profile(profiled.value)
    expected = "your mark on the line where most of the time is spent"
    line = next((each for each in profile.lines if each.number == number), None)
    if line is None:
        cause = "Mark a line inside a function: one that has numbers beside it in the profile."
        profiled.fail(expected, cause, f"your mark on line {number}, which has no time of its own")
    cause = "The code has changed. Undo that, or start again with `pilab reset`."
    profiled.expect(
        profile.has_clear_hotspot,
        expected,
        cause,
        "a profile in which no line is clearly the slowest",
    )
    if line == profile.hotspot:
        return
    share = profile.share(line)
    got = f"your mark on line {number}, which takes {percent(share)} of the run:\n{line.source}"
    if profile.passes_time_on(line) and share > 0.1:
        cause = (
            "You are close. But this line only calls another function of the file, and includes "
            "that function's time. Put @profile on that function too, and profile again."
        )
    elif line.hits > profile.hotspot.hits:
        cause = (
            f"This line runs {line.hits:,} times, but each run is quick. "
            "Use the Time column, not Hits or how hard the line looks."
        )
    else:
        cause = (
            "The time is elsewhere, even if this line looks hard. Use the Time column: "
            "% Time starts again from 100 in each function, however quick that function is."
        )
    profiled.fail(expected, cause, got)
