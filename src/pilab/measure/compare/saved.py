"""A measurement kept for another day, and how today's is judged against it.

Runs made on different days cannot take turns, so nothing cancels the machine's drift. Instead
the command takes turns with a yardstick, a fixed piece of work that shows how fast the machine is.
"""

import datetime
import importlib.metadata
import os
import platform
import shlex
import statistics
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from pilab.base.errors import DamagedRecord, UsageError
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.pythons import Python
from pilab.base.records import Fields, Format
from pilab.base.storage import replace_file
from pilab.measure.compare.counters import Side
from pilab.measure.compare.installed import installed_for
from pilab.measure.compare.memory import warm_up
from pilab.measure.compare.perf_stat import EVENTS, hardware_counters
from pilab.measure.compare.rounds import (
    BUDGET_SECONDS,
    FEWEST_RUNS,
    LOOKS,
    MOST_RUNS,
    RISK,
)
from pilab.measure.compare.runs import TimedCommand, TimedRun
from pilab.measure.compare.same_result import SameResult
from pilab.measure.compare.statistics import Speedup, unpaired_speedup
from pilab.measure.compare.tolerance import Tolerance

# A change of yardstick needs a new version of the format.
YARDSTICK = shlex.join([sys.executable, "-I", "-S", "-c", "sum(i * i for i in range(200_000))"])
PACKAGES = ("numpy", "numba", "mpi4py", "mpich")
WANTED_RUNS, WANTED_SECONDS = 20, 3
DRIFT = 1.05  # allowed on top of the interval, for what the yardstick does not feel


@dataclass(frozen=True)
class Measurement:
    """The runs of one command on one day, and the machine that they ran on."""

    side: Side
    yardstick: list[TimedRun]  # one for each run of the command
    date: str
    machine: dict[str, str]
    versions: dict[str, str]
    pattern: str | None
    result: list[str] | None
    adds_up_memory: bool = True  # If not, only the memory of the largest process is known.

    def __post_init__(self) -> None:
        if not FEWEST_RUNS <= len(self.side.runs) == len(self.yardstick) <= MOST_RUNS:
            raise ValueError("it has the wrong number of runs")
        if self.side.hardware.keys() != set(EVENTS):
            raise ValueError("it has the wrong hardware counters")


def _to_version_2(fields: Fields) -> Fields:
    """Version 1 added up memory only where it has `tree_bytes`, and never on macOS."""
    together, machine = fields["side"].get("tree_bytes"), fields["machine"]
    return fields | {
        "side": fields["side"] | {"tree_bytes": together or 0},
        "machine": machine | {"memory": machine["memory"].replace("GB", "GiB")},
        "adds_up_memory": together is not None and not machine["system"].startswith("Darwin"),
    }


MEASUREMENT = Format("measurement", Measurement, [_to_version_2])


def measure(
    timed: TimedCommand,
    runs: int | None = None,
    budget: float = BUDGET_SECONDS,
    progress: OnStep = unwatched,
    fewest: int = LOOKS[0],
) -> Measurement:
    """Warm up, then time the command and the yardstick in turn."""
    yardstick = TimedCommand("pilab's test of the machine's speed", YARDSTICK)
    progress(Step("Warming up"))
    tree_bytes = warm_up(timed)
    yardstick.run()
    done: list[TimedRun] = []
    beside: list[TimedRun] = []
    while len(done) < (runs or LOOKS[-1]):
        progress(Step(f"Run {len(done) + 1}"))
        done.append(timed.run())
        beside.append(yardstick.run())
        spent = sum(run.seconds for run in done + beside)
        enough = len(done) >= WANTED_RUNS and spent > WANTED_SECONDS
        if not runs and (enough or (spent > budget and len(done) >= fewest)):
            break
    progress(Step("Reading hardware counters"))
    side = Side(timed.command, done, hardware_counters([timed])[0], tree_bytes)
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    same = (timed.same.pattern.pattern, timed.same.result) if timed.same else (None, None)
    return Measurement(side, beside, now, this_machine(), installed_versions(timed.python), *same)


def with_saved_result(
    then: Measurement, timed: TimedCommand, tolerance: Tolerance | None = None
) -> TimedCommand:
    """The command, required to print the saved result if there is one."""
    if timed.same and timed.same.pattern.pattern != then.pattern:
        had = "without --same" if then.pattern is None else f"with --same '{then.pattern}'"
        raise UsageError(f"The measurement was saved {had}.", "Leave --same out, or save it again.")
    if then.pattern is None:
        return timed
    return replace(timed, same=SameResult(then.pattern, then.result, "The saved run", tolerance))


def this_machine() -> dict[str, str]:
    processor = platform.machine()
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text(errors="replace").splitlines():
            key, _, value = line.partition(":")
            if key.strip() in ("model name", "Model"):  # a Pi gives its board's, last
                processor = f"{value.strip()} ({platform.machine()})"
    return {
        "host": platform.node(),
        "processor": processor,
        "cores": str(os.cpu_count()),
        "memory": f"{psutil.virtual_memory().total / 2**30:.1f} GiB",
        "system": f"{platform.system()} {platform.release()}",
    }


def installed_versions(python: Python) -> dict[str, str]:
    ours = {"python": python.version, "pilab": importlib.metadata.version("pilab")}
    return ours | installed_for(python, *PACKAGES).versions


def machine_slowdown(then: Measurement, now: Measurement) -> float:
    """The yardstick's time today over its time then."""
    return _median_seconds(now.yardstick) / _median_seconds(then.yardstick)


def _median_seconds(runs: list[TimedRun]) -> float:
    return statistics.median(run.seconds for run in runs)


def speedup_since(then: Measurement, now: Measurement) -> Speedup:
    """The saved time over today's. A change is clear only with and without the yardstick."""
    usual = _median_seconds(then.yardstick)
    # A command that mostly sleeps does not feel the machine's speed.
    busy = statistics.median(run.cores_busy for run in then.yardstick) or 1
    felt = min(1, then.side.median("cores_busy") / busy)

    def steadied(day: Measurement) -> list[float]:
        pairs = zip(day.side.runs, day.yardstick, strict=True)
        return [run.seconds / (1 - felt + felt * stick.seconds / usual) for run, stick in pairs]

    plain = then.side.median("seconds") / now.side.median("seconds")
    fair = unpaired_speedup(steadied(then), steadied(now), RISK)
    return Speedup(plain, min(plain, fair.low) / DRIFT, max(plain, fair.high) * DRIFT)


def warnings(then: Measurement, now: Measurement) -> list[str]:
    """Name each thing, apart from the program, that has changed since the saved day."""
    found = []
    for what, old, new in [
        ("The machine differs", then.machine, now.machine),
        ("Versions differ", then.versions, now.versions),
    ]:
        if changes := [
            f"{key} was {old.get(key, 'absent')}, now {new.get(key, 'absent')}"
            for key in {**old, **new}
            if old.get(key) != new.get(key)
        ]:
            found.append(f"{what}: {'; '.join(changes)}.")
    if then.side.command != now.side.command:
        found.append("The command is not the one that was saved.")
    if now.side.tree_bytes and not then.adds_up_memory:
        found.append("The saved peak memory is that of the largest process, so today's is too.")
    return found


def require_writable(path: Path) -> None:
    """Refuse a place that cannot be written, before any time is spent on measuring."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.exists() and not path.is_file():
        raise UsageError(f"--save needs a file's name, and {path} is not one.", "Try before.json.")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise UsageError(
            f"Cannot save {path}: {folder} is not a folder that you can write to.",
            "Name another place.",
        )


def save(path: Path, measurement: Measurement) -> Path | None:
    """Store it. Returns the copy kept of a file that was there."""
    return replace_file(path, MEASUREMENT.as_bytes(measurement))


def load(path: Path) -> Measurement:
    if not path.is_file():
        raise UsageError(
            f"There is no file {path}.", f"Make it with: pilab compare --save {path} '...'"
        )
    try:
        return MEASUREMENT.read(path)
    except DamagedRecord as error:
        raise DamagedRecord(error.cause, "Make it again with --save.") from error
