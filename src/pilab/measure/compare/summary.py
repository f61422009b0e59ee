"""What a comparison found, as a record: the table is drawn from it, and `--json` prints it."""

import sys
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from pilab.measure.compare.counters import (
    FLOORS,
    Cause,
    Side,
    kernel_counters,
    likely_cause,
    moved_counters,
)
from pilab.measure.compare.perf_stat import HardwareCounts
from pilab.measure.compare.rounds import RISK, rules_out_small
from pilab.measure.compare.saved import (
    WANTED_RUNS,
    Measurement,
    machine_slowdown,
    speedup_since,
    warnings,
)
from pilab.measure.compare.statistics import (
    RANKED_RUNS,
    Speedup,
    SpeedVerdict,
    middle_half,
    sweep_odds,
)

USE_A_REVISION = (
    "To find smaller changes, keep the old version in git and use --against REVISION, "
    "such as --against HEAD. That runs both versions in turn."
)
USELESS = 1.0  # A slow-down that doubles the time is seen without measuring.
# Each group of keys is left out of the JSON when its first has no value.
_OPTIONAL_KEYS = [
    ["verdict", "speedup", "interval", "confidence", "within_10_percent", "moved", "cause", "b"],
    ["saved_on", "machine_slowdown"],
    ["revision"],
    ["warnings"],
    ["saved", "kept"],
    ["same_files"],
    ["unpacked"],
    ["tolerance"],
    ["atol"],
    ["detectable"],
]


@dataclass(frozen=True)
class SideSummary:
    """One command's times and median counts. A counter that is unavailable is None."""

    command: str
    median_seconds: float
    middle_half: tuple[float, float]
    seconds: list[float]
    counters: dict[str, float | None]
    hardware: HardwareCounts


@dataclass(frozen=True, kw_only=True)
class ComparisonSummary:
    """How B did against A, with the fields of docs/compare.md. Saving alone gives only A."""

    verdict: SpeedVerdict | None = None
    speedup: float | None = None
    interval: list[float] | None = None
    confidence: float | None = None
    within_10_percent: bool = False
    moved: list[str] = field(default_factory=list)
    cause: Cause | None = None
    a: SideSummary
    b: SideSummary | None = None
    saved_on: str | None = None
    machine_slowdown: float | None = None
    revision: str | None = None
    warnings: list[str] = field(default_factory=list)
    saved: str | None = None
    kept: str | None = None
    result: list[str] | None = None
    same_files: list[str] = field(default_factory=list)
    unpacked: list[str] = field(default_factory=list)
    tolerance: float | None = None
    atol: float | None = None
    detectable: float | None = None
    python: str = ""

    def as_json(self) -> dict[str, Any]:
        fields = asdict(self)
        unused = {key for keys in _OPTIONAL_KEYS if fields[keys[0]] in (None, []) for key in keys}
        return {key: value for key, value in fields.items() if key not in unused}


def summarise_side(side: Side) -> SideSummary:
    counters: dict[str, float | None] = {
        **{name: side.median(name) for name in FLOORS | kernel_counters()},
        "largest_process_bytes": replace(side, tree_bytes=0).median("peak_bytes"),
        **{event: reading.value for event, reading in side.hardware.items()},
    }
    times = side.values("seconds")
    return SideSummary(
        side.command, side.median("seconds"), middle_half(times), times, counters, side.hardware
    )


def summarise_sides(a: Side, b: Side, speedup: Speedup) -> ComparisonSummary:
    moved = moved_counters(a, b, speedup.verdict)
    runs = min(len(a.runs), len(b.runs))
    few = runs < RANKED_RUNS
    return ComparisonSummary(
        verdict=speedup.verdict,
        speedup=speedup.estimate,
        interval=[speedup.low, speedup.high],
        confidence=1 - (1 / sweep_odds(runs) if few else RISK),
        within_10_percent=rules_out_small(speedup),
        moved=list(moved),
        cause=likely_cause(a, b, moved, speedup.verdict),
        a=summarise_side(a),
        b=summarise_side(b),
        warnings=memory_warnings(a, b) + ([_few_runs(runs)] if few else []),
    )


def memory_warnings(*sides: Side) -> list[str]:
    if sys.platform != "linux" and any(side.tree_bytes for side in sides):
        return ["Peak memory is a sum, in which this system counts shared pages more than once."]
    return []


def _few_runs(runs: int) -> str:
    return (
        f"{runs} runs of each can show little: by luck alone, one command wins every pair 1 time "
        f"in {sweep_odds(runs)}. So the interval is widened, and it assumes that no run was "
        f"disturbed. Trust only a large difference, or use --runs {RANKED_RUNS} or more."
    )


def _finds_nothing(then: Measurement, now: Measurement) -> str:
    """Say why even a doubled time could be missed, and which measurement to make again."""
    enough = f"with --runs {WANTED_RUNS} or more"
    if (runs := len(then.side.runs)) < RANKED_RUNS:
        cause, fix = f"{runs} saved runs are too few", f"Save again {enough}."
    elif (runs := len(now.side.runs)) < RANKED_RUNS:
        cause, fix = f"Today's {runs} runs are too few", f"Compare again {enough}."
    else:
        cause, fix = "These times vary too much", "Measure again when the machine is quiet."
    return (
        f"{cause} to find anything useful: even a program that took twice as long could be "
        f"missed. {fix} {USE_A_REVISION}"
    )


def summarise_day(now: Measurement) -> ComparisonSummary:
    """Describe a new measurement. Set against itself, it shows what it could find at best."""
    detectable = speedup_since(now, now).detectable
    reach = (
        "If later runs are as steady as these, this measurement can be trusted to find a "
        f"slow-down of {detectable:.0%} or more. It may miss a smaller one. {USE_A_REVISION}"
    )
    if detectable >= USELESS:
        reach = _finds_nothing(now, now)
    return ComparisonSummary(
        a=summarise_side(now.side),
        detectable=detectable,
        warnings=[*memory_warnings(now.side), reach],
    )


def summarise_days(then: Measurement, now: Measurement) -> ComparisonSummary:
    today = now.side if then.adds_up_memory else replace(now.side, tree_bytes=0)
    speedup = speedup_since(then, now)
    summary = summarise_sides(then.side, today, speedup)
    reach = (
        "A machine's speed changes over time, so these runs can be trusted to find only a "
        f"slow-down of {speedup.detectable:.0%} or more. {USE_A_REVISION}"
    )
    if speedup.detectable >= USELESS:
        reach = _finds_nothing(then, now)  # It replaces the milder warning of few runs.
        summary = replace(summary, warnings=memory_warnings(then.side, today))
    return replace(
        summary,
        saved_on=then.date,
        machine_slowdown=machine_slowdown(then, now),
        detectable=speedup.detectable,
        warnings=[*summary.warnings, *warnings(then, now), reach],
    )
