"""Hardware counters, read through Linux's `perf stat` where the machine has them."""

import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import scratch_folder, tool_environment
from pilab.measure.compare.runs import Amount, TimedCommand

EVENTS = ("cycles", "instructions", "cache-misses")
ROUNDS = 3
NOT_COUNTED = "not counted: the run was too short, or the counters were in use"
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")

# As perf-stat(1) has it under CSV FORMAT: value, unit, event, time counted, percentage counted.
# An event may carry a kind of core and modifiers: cycles, cycles:u, cpu_atom/cycles/u.
_LINE = re.compile(
    r"^(?P<value><[a-z ]+>|\d+(?:[.,]\d+)?);[^;]*;(?:\w+/)?(?P<event>[\w-]+)(?P<modifiers>[^;]*);"
    r"\d+;(?P<percent>\d+(?:[.,]\d+)?)",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Reading:
    """A count and the share of the time that it was counted, or the reason why there is none."""

    value: Amount | None = None
    share: Amount | None = None
    user_only: bool = False
    reason: str = ""


HardwareCounts = dict[str, Reading]


def parse(report: str, events: Sequence[str] = EVENTS) -> HardwareCounts:
    """Read what `perf stat -x ';'` wrote."""
    lines = list(_LINE.finditer(report))
    return {event: _reading([row for row in lines if row["event"] == event]) for event in events}


def _reading(lines: list[re.Match[str]]) -> Reading:
    """Combine an event's lines: perf prints one for each kind of core, scaled to the whole run."""
    counted = [
        (_number(line["value"]), _number(line["percent"]) / 100)
        for line in lines
        if not line["value"].startswith("<")
    ]
    if share := min(1, sum(share for _, share in counted)):
        seen = sum(value * share for value, share in counted)
        return Reading(seen / share, share, user_only="u" in lines[0]["modifiers"])
    if not lines:
        return Reading(reason="perf did not report it")
    if all(line["value"] == "<not supported>" for line in lines):
        return Reading(reason="not supported by this processor or virtual machine")
    return Reading(reason=NOT_COUNTED)


def _number(text: str) -> float:
    return float(text.replace(",", "."))  # perf follows the locale


def count(command: TimedCommand, events: Sequence[str] = EVENTS) -> HardwareCounts:
    """Run the command once under perf."""
    with scratch_folder() as folder:
        report = folder / "counts"
        perf = ["perf", "stat", "-x", ";", "-o", str(report), "-e", ",".join(events), "--"]
        replace(command, wrapper=perf).run()
        return parse(report.read_text(errors="replace") if report.exists() else "", events)


def probe(events: Sequence[str] = EVENTS) -> HardwareCounts:
    """What perf gives for a moment's work, or why it gives nothing."""
    if sys.platform != "linux":
        reason = "perf needs Linux"
    elif not shutil.which("perf", path=tool_environment()["PATH"]):
        reason = "perf is not installed (package linux-perf; on Ubuntu, linux-tools-generic)"
    else:
        try:
            return count(TimedCommand("perf", "sleep 0.01", timeout=60), events)
        except PilabError as error:
            reason = refusal(error.details or error.cause)
    return dict.fromkeys(events, Reading(reason=reason))


def refusal(message: str) -> str:
    """Why perf failed, from the end of what it said."""
    if "perf not found for kernel" in message or "packages for this specific kernel" in message:
        own_bin = str(Path(sys.executable).parent)
        return (
            "Ubuntu's perf has no build for this kernel, as under WSL. Link the real one: "
            f"ln -s $(ls /usr/lib/linux-tools/*/perf | tail -1) {shlex.quote(own_bin)}"
        )
    if not re.search("paranoid|permission|not permitted", message, re.IGNORECASE):
        return f"perf does not run here; `perf stat true` shows why ({message.splitlines()[-1]})"
    level = int(PARANOID.read_text()) if PARANOID.exists() else None
    if level is not None and level > 2:
        return f"kernel.perf_event_paranoid is {level}: sudo sysctl kernel.perf_event_paranoid=2"
    return f"refused by a container or a security policy (kernel.perf_event_paranoid is {level})"


def hardware_counters(
    commands: Sequence[TimedCommand], events: Sequence[str] = EVENTS
) -> list[HardwareCounts]:
    """Each command's median counts, from runs of their own: perf would disturb the timed ones."""
    offered = probe(events)
    if all(reading.reason not in ("", NOT_COUNTED) for reading in offered.values()):
        return [offered for _ in commands]
    rounds = [[count(command, events) for command in commands] for _ in range(ROUNDS)]
    return [
        {event: _median([readings[event] for readings in runs]) for event in events}
        for runs in zip(*rounds, strict=True)
    ]


def _median(readings: list[Reading]) -> Reading:
    counted = [reading for reading in readings if reading.value is not None] or readings
    return sorted(counted, key=lambda reading: reading.value or 0)[len(counted) // 2]
