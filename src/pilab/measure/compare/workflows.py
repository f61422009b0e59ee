"""The ways to compare: two commands, two versions in git, or today against a saved day."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.measure.compare.counters import Side
from pilab.measure.compare.evidence import require_both_versions
from pilab.measure.compare.memory import warm_up
from pilab.measure.compare.originals import keeping_originals
from pilab.measure.compare.perf_stat import hardware_counters
from pilab.measure.compare.revision import versions
from pilab.measure.compare.rounds import (
    BUDGET_SECONDS,
    FEWEST_RUNS,
    LOOKS,
    MOST_RUNS,
    compare,
)
from pilab.measure.compare.runs import TimedCommand
from pilab.measure.compare.same_file import same_files
from pilab.measure.compare.same_result import SameResult
from pilab.measure.compare.saved import load, measure, require_writable, with_saved_result
from pilab.measure.compare.saved import save as store
from pilab.measure.compare.summary import (
    ComparisonSummary,
    summarise_day,
    summarise_days,
    summarise_sides,
)
from pilab.measure.compare.tolerance import ResultsDiffer, Tolerance


@dataclass(frozen=True)
class CompareOptions:
    """The options of `pilab compare`. Making one checks them."""

    same: str | None = None
    same_files: Sequence[str | Path] = ()
    tolerance: float | None = None
    runs: int | None = None
    budget: float | None = None
    timeout: float = 600
    atol: float | None = None
    python: Python = OWN_PYTHON

    def __post_init__(self) -> None:
        if not (self.timeout > 0 and (self.budget is None or self.budget > 0)):
            raise UsageError("--budget and --timeout are seconds.", "Give a number above 0.")
        if self.tolerance is not None and not 0 <= self.tolerance < 1:
            raise UsageError(
                f"--tolerance is a relative difference, so it cannot be {self.tolerance:g}.",
                "Give a number from 0 to below 1, such as 1e-9. For an absolute one, use --atol.",
            )
        if self.atol is not None and not 0 <= self.atol < math.inf:
            raise UsageError(
                f"--atol is the size of a difference, so it cannot be {self.atol:g}.",
                "Give a number from 0 up, such as 1e-12.",
            )
        if self.runs is not None and not FEWEST_RUNS <= self.runs <= MOST_RUNS:
            fix = f"Ask for {FEWEST_RUNS} to {MOST_RUNS}."
            raise UsageError(f"Cannot judge {self.runs} runs.", fix)

    @property
    def seconds_allowed(self) -> float:
        return math.inf if self.runs else self.budget or BUDGET_SECONDS

    @property
    def fewest_runs(self) -> int:
        """Only a budget that the user chose is worth a weaker verdict."""
        return FEWEST_RUNS if self.budget else LOOKS[0]

    @property
    def allowed(self) -> Tolerance | None:
        """How far numbers may differ, or None if results must match byte for byte."""
        if self.tolerance is None and self.atol is None:
            return None
        return Tolerance(self.tolerance or 0, self.atol or 0)

    def noted_in(self, summary: ComparisonSummary) -> ComparisonSummary:
        return replace(summary, tolerance=self.tolerance, atol=self.atol, python=str(self.python))

    @property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys(map(Path, self.same_files)))

    def timed(self, commands: dict[str, str]) -> list[TimedCommand]:
        """Prepare the commands, given by name, so that all must print one result."""
        same = None if self.same is None else SameResult(self.same, tolerance=self.allowed)
        return [
            TimedCommand(name, text, self.timeout, same, python=self.python)
            for name, text in commands.items()
        ]


DEFAULTS = CompareOptions()


def compare_commands(
    a: str, b: str, options: CompareOptions = DEFAULTS, progress: OnStep = unwatched
) -> ComparisonSummary:
    """Run two bash commands in turn, until it is clear whether B is faster than A."""
    first, second = options.timed({"A": a, "B": b})
    _require_a_result(first, options)
    with _notes() as notes, same_files(options.paths, [Path()], options.allowed, notes) as files:
        first, second = (replace(each, same_files=files) for each in (first, second))
        with _checking_each_against_itself(first, second):
            found = _in_turn(first, second, options, progress)
    return replace(found, warnings=found.warnings + notes)


def compare_with_revision(
    revision: str, command: str, options: CompareOptions = DEFAULTS, progress: OnStep = unwatched
) -> ComparisonSummary:
    """Run the command in turn on the files of a git revision (A) and on today's (B)."""
    old, new = options.timed({f"A ({revision})": command, "B (your files)": command})
    _require_a_result(old, options)
    progress(Step("Copying both versions"))
    with _notes() as notes, versions(revision) as both:
        old, new = both.old.redirected(old), both.new.redirected(new)
        paths = [both.new.relative(path) for path in options.paths]
        folders, copies = [old.folder, new.folder], [both.old.copy, both.new.copy]
        with (
            keeping_originals(both.new, notes) as originals,
            same_files(paths, folders, options.allowed, notes, copies) as files,
        ):
            old, new = (replace(each, same_files=files) for each in (old, new))
            progress(Step("Watching which files each version reads"))
            with _checking_each_against_itself(old, new):
                require_both_versions(both, old, new, originals, notes)
                found = _in_turn(old, new, options, progress)
    assert found.b
    return replace(
        found,
        a=replace(found.a, command=command),
        b=replace(found.b, command=command),
        revision=both.commit,
        warnings=found.warnings + both.warnings + notes,
    )


@contextmanager
def _notes() -> Iterator[list[str]]:
    """Collect where the user's files have gone, which must be told after a failure too."""
    notes: list[str] = []
    try:
        yield notes
    except BaseException as error:
        for note in notes:
            error.add_note(note)
        raise


@contextmanager
def _checking_each_against_itself(*commands: TimedCommand) -> Iterator[None]:
    """If results differ, run each command once more: one of them may differ from itself."""
    try:
        yield
    except ResultsDiffer:
        for command in commands:
            with suppress(ResultsDiffer):
                command.run()
        raise


def _in_turn(
    a: TimedCommand, b: TimedCommand, options: CompareOptions, progress: OnStep
) -> ComparisonSummary:
    progress(Step("Warming up"))
    held_a, held_b = warm_up(a), warm_up(b)
    runs = compare(
        a.run, b.run, options.runs, options.seconds_allowed, progress, options.fewest_runs
    )
    progress(Step("Reading hardware counters"))
    counts_a, counts_b = hardware_counters([a, b])
    sides = Side(a.command, runs.a, counts_a, held_a), Side(b.command, runs.b, counts_b, held_b)
    return replace(
        options.noted_in(summarise_sides(*sides, runs.speedup)),
        result=a.same.result if a.same else None,
        same_files=[str(file.path) for file in a.same_files],
        unpacked=[str(file.path) for file in a.same_files if file.packed],
    )


def compare_over_time(
    command: str,
    save: str | Path | None = None,
    against: str | Path | None = None,
    options: CompareOptions = DEFAULTS,
    progress: OnStep = unwatched,
) -> ComparisonSummary:
    """Measure the command; judge it against one saved measurement, save it as another, or both."""
    [timed] = options.timed({"The command": command})
    if options.same_files:
        raise UsageError(
            "A saved measurement holds no files, so --same-file cannot go with it.",
            "Compare two commands, or give --against a git revision.",
        )
    if save:
        require_writable(Path(save))
    then = load(Path(against)) if against else None
    if then:
        timed = with_saved_result(then, timed, options.allowed)
    _require_a_result(timed, options)
    with _checking_each_against_itself(timed):
        now = measure(timed, options.runs, options.seconds_allowed, progress, options.fewest_runs)
    found = summarise_days(then, now) if then else summarise_day(now)
    if save:
        kept = store(Path(save), now)
        found = replace(found, saved=str(save), kept=str(kept) if kept else None)
    return replace(options.noted_in(found), result=now.result)


def compare_against(
    baseline: str | Path,
    command: str,
    save: str | Path | None = None,
    options: CompareOptions = DEFAULTS,
    progress: OnStep = unwatched,
) -> ComparisonSummary:
    """The baseline is a saved measurement if there is such a file, and else a git revision."""
    if save or Path(baseline).is_file() or Path(baseline).suffix == ".json":
        return compare_over_time(command, save, baseline, options, progress)
    return compare_with_revision(str(baseline), command, options, progress)


def _require_a_result(timed: TimedCommand, options: CompareOptions) -> None:
    if options.allowed and not (timed.same or options.same_files):
        raise UsageError(
            f"{options.allowed} has no result to compare.", "Add --same REGEX or --same-file PATH."
        )
