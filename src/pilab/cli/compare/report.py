"""Prints what `pilab compare` found."""

import textwrap
from collections.abc import Callable

from pilab.base.units import MEGABYTE
from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import paragraph, say
from pilab.measure.compare.counters import kernel_counters
from pilab.measure.compare.perf_stat import EVENTS, Reading
from pilab.measure.compare.statistics import RANKED_RUNS
from pilab.measure.compare.summary import USELESS, ComparisonSummary, SideSummary

# The columns keep this width whatever they hold, so that `cut` can pick them.
COLUMN_WIDTH = 20


def seconds(value: float) -> str:
    return f"{value:.4f} s" if 0 < value < 0.01 else f"{value:.3f} s"


def whole(value: float) -> str:
    return f"{value:,.0f}"


ROWS: dict[str, tuple[str, Callable[[float], str]]] = {
    "peak_bytes": ("peak memory", lambda value: f"{value / MEGABYTE:.1f} MB"),
    "user_seconds": ("user time", seconds),
    "system_seconds": ("system time", seconds),
    "cores_busy": ("cores busy", "{:.2f}".format),
    "page_faults": ("page faults", whole),
    "disk_faults": ("  from disk", whole),
    "voluntary_switches": ("switches, voluntary", whole),
    "forced_switches": ("switches, forced", whole),
    "switches": ("switches", whole),
    "cycles": ("cycles", whole),
    "instructions": ("instructions", whole),
    "cache-misses": ("cache misses", whole),
}


def show(summary: ComparisonSummary) -> None:
    sides = {name: side for name, side in [("A", summary.a), ("B", summary.b)] if side}
    when = {"A": f"   (saved {summary.saved_on[:10]})"} if summary.saved_on else {}
    if summary.revision:
        when = {"A": f"   (at commit {summary.revision[:10]})", "B": "   (your files now)"}
    for name, side in sides.items():
        say(f"{name}: {side.command}{when.get(name, '')}")
    say(f"Environment: {summary.python}")
    limits = [] if summary.tolerance is None else [f"{summary.tolerance:g}"]
    if summary.atol is not None:
        limits.append(f"an absolute {summary.atol:g}")
    within = f", within {' or '.join(limits)}" if limits else ""
    if summary.result:
        result = textwrap.shorten(" | ".join(summary.result), 200, placeholder="...")
        say(f"Every run printed{within}: {result}")
    for path in summary.same_files:
        unpacked = " once unpacked" if path in summary.unpacked else ""
        say(f"Every run wrote the same {path}{unpacked}{within or ', byte for byte'}.")
    say()
    show_figures(sides, summary.moved)
    say()
    if summary.verdict:
        show_verdict(summary)
    for warning in summary.warnings:
        paragraph(warning, "yellow")
    if summary.saved:
        kept = f" The file that was there is now {summary.kept}." if summary.kept else ""
        say(f"Saved in {summary.saved}.{kept}")


def show_figures(named: dict[str, SideSummary], moved: list[str]) -> None:
    sides = list(named.values())
    counters = [name for name in ROWS if name in (*kernel_counters(), *EVENTS)]
    rows = [
        row("timed runs", [str(len(side.seconds)) for side in sides]),
        row("median time", [seconds(side.median_seconds) for side in sides]),
        row("middle half", [span(*side.middle_half) for side in sides]),
        row("fastest to slowest", [span(min(side.seconds), max(side.seconds)) for side in sides]),
    ]
    for name in counters:
        rows.append(row(ROWS[name][0], [cell(side, name) for side in sides], name in moved))
    counts = [(side.counters["instructions"], side.counters["cycles"]) for side in sides]
    rates = [f"{done / cycles:.2f}" for done, cycles in counts if done and cycles]
    if len(rates) == len(sides):
        rows.append(row("instructions / cycle", rates))
    headings = [heading.rjust(COLUMN_WIDTH) for heading in ["", *named]]
    show_table([*headings, ""], rows, left=[0])
    show_notes(sides)


def row(label: str, cells: list[str], moved: bool = False) -> TableRow:
    if moved:
        return TableRow([label, *cells, "<- moved"], "bold")
    return TableRow([label, *cells, ""])


def span(low: float, high: float) -> str:
    return f"{seconds(low).removesuffix(' s')} to {seconds(high)}"


def cell(side: SideSummary, counter: str) -> str:
    value, reading = side.counters[counter], side.hardware.get(counter)
    text = "unavailable" if value is None else ROWS[counter][1](value)
    return f"{text} ({reading.share:.0%})" if reading and multiplexed(reading) else text


def show_notes(sides: list[SideSummary]) -> None:
    """Print each note on the hardware counters once, after the counters that it is about."""
    notes: dict[str, list[str]] = {}
    for event in EVENTS:
        for side in sides:
            for note in notes_on(side.hardware[event]):
                notes.setdefault(note, []).append(ROWS[event][0])
    for note, labels in notes.items():
        paragraph(f"{', '.join(dict.fromkeys(labels)).capitalize()}: {note}.", "dim")


def notes_on(reading: Reading) -> list[str]:
    if reading.value is None:
        return [reading.reason]
    notes = []
    if multiplexed(reading):
        notes.append("multiplexed, so scaled up from the share of the time in brackets")
    if reading.user_only:
        notes.append("outside the kernel only")
    return notes


def multiplexed(reading: Reading) -> bool:
    return reading.value is not None and (reading.share or 0) < 0.995


def ratio(value: float) -> str:
    return f"{value:.2f}" if value >= 0.1 else f"{value:.4f}"


def show_verdict(summary: ComparisonSummary) -> None:
    assert summary.b and summary.speedup and summary.interval
    verdict, (low, high) = summary.verdict, summary.interval
    if summary.saved_on:
        kind = "allowing for noise and drift"
    elif len(summary.b.seconds) < RANKED_RUNS:
        kind = "rough interval"
    else:
        kind = f"{summary.confidence:.0%} interval"
    speedup = f"Speed-up (A's time over B's): {ratio(summary.speedup)}"
    say(f"{speedup}, {kind} {ratio(low)} to {ratio(high)}")
    if cause := summary.cause:
        say(f"Verdict: B is {verdict}.", "bold green" if verdict == "faster" else "bold red")
        label = ROWS[cause.counter][0].strip()
        paragraph(f"Look at '{label}'. {'A' if verdict == 'faster' else 'B'} {cause.meaning}.")
    elif summary.saved_on and not summary.within_10_percent:
        say("Verdict: cannot tell.", "bold")
        extra = max(0, 1 / low - 1)
        longer = f"up to {extra:.0%} longer" if extra < USELESS else "twice as long or more"
        say(f"B may be the same as A, or it may take {longer}.")
    else:
        say(f"Verdict: {verdict}.", "bold")
        if summary.within_10_percent:
            say("If there is one, it is under 10%.")
        else:
            say("The interval is wide, so one may be hiding. More --runs would narrow it.")
    if slowdown := summary.machine_slowdown:
        say(f"The machine itself: a fixed piece of work now takes {slowdown:.2f} times as long.")
