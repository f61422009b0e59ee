"""Runs the program again with its messages in other orders, and compares what comes out."""

import hashlib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path

from pilab.base.progress import Step
from pilab.base.units import MEGABYTE
from pilab.inside.verify.arrival import Order
from pilab.inside.verify.rank import Trial, printed_by
from pilab.inside.verify.shadow import FILES
from pilab.verify.findings import Finding, RankLine
from pilab.verify.supervise import Launch, ObservedRun, observe

MOST_COMPARED_BYTES = 10 * MEGABYTE  # of what a rank prints
SECONDS_FOR_TURNS = 60  # that a repeat may take, beyond five times the first run's
_DURATION = re.compile(r"[\d.,]+(e[-+]?\d+)? ?([mnuµ]?s|secs?|(milli|micro)?seconds?)\b")
_FIX = (
    "Put each result in its own place, by status.Get_source() or by a number sent with it, and "
    "break ties by a rule. Or receive from each rank in turn, or use gather."
)


@dataclass
class Repeats:
    """What the other orders showed."""

    findings: list[Finding] = field(default_factory=list)
    note: str = ""
    interrupted: bool = False


def choosing_lines(run: ObservedRun) -> tuple[RankLine, ...]:
    """List the lines that take whatever comes first, on the ranks that had a choice."""
    sources: dict[int, set[int]] = {}
    for place, senders in run.replay.choices.items():
        sources.setdefault(place.rank, set()).update(senders)
    return tuple(place for place in run.replay.choices if len(sources[place.rank]) > 1)


def in_other_orders(trial: Trial, first: ObservedRun, launch: Launch, folder: Path) -> Repeats:
    """Compare two orders. If they differ, run each again, to see what differs anyway."""
    places = choosing_lines(first)
    orders = _two_orders(trial.ranks, sorted({place.rank for place in places}))
    launch = replace(launch, timeout=launch.timeout or 5 * first.seconds + SECONDS_FOR_TURNS)
    folders: list[Path] = []
    failures: list[str] = []
    for number, order in enumerate([*orders, *orders]):
        named = ", ".join(map(str, order[:8])) + (", ..." if order[8:] else "")
        launch.progress(Step(f"Running it again, with the ranks sending in the order {named}."))
        folders.append(folder / f"repeat-{number}")
        run = observe(replace(trial, order=list(order)), launch, folders[-1])
        if run.stopped_by == "interrupt":
            return replace(_unchecked("a repeat was stopped"), interrupted=True)
        if run.replay.refusal:
            return _unchecked(f"the program {run.replay.refusal}, and a repeat must change nothing")
        if run.stopped_by == "timeout":
            return _unchecked("a repeat ran out of time")
        if errors := [each for each in run.replay.findings if each.severity == "error"]:
            when = f"When the ranks sent in the order {named}:"
            return Repeats([replace(each, happened=f"{when} {each.happened}") for each in errors])
        failures.append(_failure_of(run))
        if number == 1 and all(failures):
            return _unchecked(f"in both repeats, which get no input, {failures[0]}")
        if number == 1 and not (any(failures) or any(_differences(*folders, *folders))):
            return Repeats(note="In two other orders of arrival, it printed and saved the same.")
    return _verdict(folders, failures, places)


def _two_orders(ranks: int, choosers: list[int]) -> list[Order]:
    """Ranks that collect often hand out the work too, so they send first in both orders."""
    others = [rank for rank in range(ranks) if rank not in choosers]
    upwards = (*choosers, *others)
    return [upwards, (*choosers, *reversed(others)) if len(others) > 1 else upwards[::-1]]


def _unchecked(reason: str) -> Repeats:
    return Repeats(note=f"The order of arrival was not checked, because {reason}.")


def _failure_of(run: ObservedRun) -> str:
    for rank in run.replay.ranks:
        if rank.ended and rank.ended.failure:
            return f"rank {rank.number} {rank.ended.failure}"
    return f"the job ended with status {run.status}" if run.status else ""


def _verdict(folders: list[Path], failures: list[str], places: tuple[RankLine, ...]) -> Repeats:
    happened = "The result depends on which message arrives first."
    matters = "Another machine, or another run, can give another answer."
    if any(failures):
        if list(map(bool, failures[:2])) != list(map(bool, failures[2:])):
            return _unchecked(f"in some repeats {max(failures)}")
        happened += f" It works in one order, but in another {max(failures[:2])}."
    elif difference := next(_differences(*folders), None):
        happened += f" {difference}"
    else:
        return Repeats(
            note="In two other orders of arrival, only what differs in every run was different."
        )
    return Repeats([Finding("order_dependent", "warning", happened, matters, _FIX, places)])


def _differences(one: Path, other: Path, one_again: Path, other_again: Path) -> Iterator[str]:
    """Describe each result that is steady within both orders, and differs between them."""
    runs = one, other, one_again, other_again
    for rank in itertools.takewhile(lambda n: (one / printed_by(n)).exists(), itertools.count()):
        for lines in zip_longest(*(_lines(run / printed_by(rank)) for run in runs), fillvalue=""):
            if _is_telling(lines):
                yield (
                    f"In one order rank {rank} printed {lines[0][:100]!r}, and in another "
                    f"{lines[1][:100]!r}."
                )
    saved = {path.relative_to(run) for run in runs for path in (run / FILES).rglob("*")}
    for name in sorted(saved):
        paths = [run / name for run in runs]
        contents = [_digest(path) if path.is_file() else b"" for path in paths]
        if contents[:2] == contents[2:] and contents[0] != contents[1]:
            yield f"In two orders, it saved different things in {name.name}."


def _lines(path: Path) -> list[str]:
    with open(path, errors="replace") as file:
        return file.read(MOST_COMPARED_BYTES).splitlines()


def _digest(path: Path) -> bytes:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _is_telling(lines: tuple[str, ...]) -> bool:
    """Say whether a word of this line follows the order. A time is never taken for a result."""
    words = zip_longest(*(_DURATION.sub("", line).split() for line in lines))
    return any(each[:2] == each[2:] and each[0] != each[1] for each in words)
