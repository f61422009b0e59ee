"""The speed and memory of the pi programs, against their targets: see docs/performance.md."""

import argparse
import json
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from benchmarks import pi_arms as pi
from benchmarks import pi_slow_node as nodes
from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.base.text import last_lines
from pilab.base.units import MEGABYTE
from pilab.measure.compare.runs import SameResult, TimedCommand
from pilab.mpi.launch import launch_command, launch_environment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Times = dict[str, list[float]]

PARTS = ("speed", "memory", "long", "slow-node")
SERIAL_SAMPLES = 10**7  # as in the lessons: a run that fits in the cache would be another program
LONG_RUN, LONG_RUN_SECONDS = 10**11, 120


def spread(values: Sequence[float]) -> str:
    return f"{median(values):.3g} ({min(values):.3g} to {max(values):.3g})"


def ratios(above: Sequence[float], below: Sequence[float]) -> list[float]:
    return [a / b for a, b in zip(above, below, strict=True)]


def row(name: str, *cells: str) -> None:
    print(f"  {name:<46}" + "".join(f"{cell:<25}" for cell in cells).rstrip(), flush=True)


def target(name: str, value: float, bound: float, *, at_most: bool = False) -> None:
    met = value <= bound if at_most else value >= bound
    wanted = f"at {'most' if at_most else 'least'} {bound:g}"
    row(name, f"{value:.3g}", f"{wanted}: {'met' if met else 'MISSED'}")


def cautious_speed_up(old: Sequence[float], new: Sequence[float]) -> float:
    """The lesser of two fair ratios, so that a baseline's bad rounds cannot flatter it."""
    return min(median(ratios(old, new)), min(old) / min(new))


def speed(rounds: int, seconds: float, plot: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        one_core, missing = pi.one_core_arms(Path(folder))
    # One run of each warms it up, and proves that the kernels throw the same darts.
    trials = {name: arm(SERIAL_SAMPLES) for name, arm in one_core.items()}
    kernels = [name for name in (pi.NUMPY, pi.NUMBA, pi.C) if name in trials]
    pi.require_same_hits([trials[name] for name in kernels], "The kernels")
    if wrong := [
        name for name in trials if abs(trials[name].hits / SERIAL_SAMPLES - 0.7854) > 1e-3
    ]:
        raise PilabError(f"{wrong[0]} did not estimate pi, so no time counts.")

    def lasting(name: str, share: float) -> int:
        # The first trial was cold, and is too short for the fastest arms.
        trial = round(0.1 * 1e9 / trials[name].nanoseconds)
        return pi.samples_for(one_core[name], share * seconds, min(trial, 10**8))

    arms = {name: (arm, lasting(name, 0.25)) for name, arm in one_core.items()}
    arms[pi.SERIAL] = (one_core[pi.SERIAL], SERIAL_SAMPLES)
    shared = lasting(pi.NUMBA if pi.NUMBA in trials else pi.NUMPY, 1)
    programs = {
        pi.TWO_THREADS: (pi.fast_program("--threads", "2"), shared),
        pi.ONE: (pi.fast_program(), shared),
        pi.TWO_RANKS: (pi.fast_program(ranks=2), shared),
        pi.TWO_RANKS_DYNAMIC: (pi.fast_program("--schedule", "dynamic", ranks=2), shared),
    }
    timings = pi.interleaved(arms | programs | {pi.TWO_COPIES: (pi.two_copies, shared)}, rounds)
    pi.require_same_hits([each for name in programs for each in timings[name]], "Sharing the work")
    times = {name: [each.nanoseconds for each in runs] for name, runs in timings.items()}

    print(f"\nSpeed: the median (least to most) of {rounds} interleaved rounds, start-up apart")
    row("", "ns per sample")
    for name, values in times.items():
        row(name, spread(values))
    for name, why in missing.items():
        row(name, f"not measured: {why}")
    system = median(each.system_share for each in timings[pi.SERIAL])
    print(f"  The operating system's share of {pi.SERIAL}'s time: {system:.0%}")
    speed_targets(times)
    if plot:
        controls = (pi.ONE, pi.TWO_COPIES)
        draw({name: values for name, values in times.items() if name not in controls}, plot)


def speed_targets(times: Times) -> None:
    print("\nTargets: the worse of the rounds' median ratio and the ratio of the best times")
    for new, old, bound in [
        (pi.CHUNKED, pi.SERIAL, 3),
        (pi.NUMPY, pi.SERIAL, 5),
        (pi.NUMBA, pi.SERIAL, 50),
        (pi.TWO_THREADS, pi.ONE, 1.8),
        (pi.TWO_RANKS, pi.ONE, 1.8),
        (pi.TWO_RANKS_DYNAMIC, pi.ONE, 1.8),
    ]:
        if new in times:
            name = f"{new} against {'one' if old == pi.ONE else 'serial'}"
            target(name, cautious_speed_up(times[old], times[new]), bound)
    ceiling = cautious_speed_up(times[pi.ONE], times[pi.TWO_COPIES])
    row(f"{pi.TWO_COPIES} against one", f"{ceiling:.3g}", "for comparison")
    if pi.NUMBA in times and pi.C in times:
        behind = 1 / cautious_speed_up(times[pi.C], times[pi.NUMBA])
        target("The Numba kernel's time over C's", behind, 1.1, at_most=True)


def draw(times: Times, path: Path) -> None:
    from pilab.measure.plotting import BLUE, GREY, save_plot

    def draw_times(figure: "Figure") -> None:
        axes = figure.subplots()
        for place, (name, values) in enumerate(times.items()):
            colour = GREY if name in (pi.CPP, pi.PLAIN_NUMBA, pi.C) else BLUE
            axes.plot(values, [place] * len(values), "o", color=colour, alpha=0.3)
            axes.plot(median(values), place, "|", color="black", markersize=16)
            gain = cautious_speed_up(times[pi.SERIAL], values)
            axes.text(max(values) * 1.15, place, f"{gain:.3g}×", va="center")
        axes.set_yticks(range(len(times)), list(times))
        axes.set(
            xscale="log", xlabel="Nanoseconds per sample, in each round (further left is faster)"
        )
        axes.xaxis.set_major_formatter("{x:g}")
        axes.margins(x=0.12, y=0.08)
        axes.invert_yaxis()

    path.unlink(missing_ok=True)  # An earlier picture is not worth a copy.
    save_plot(path, draw_times, 8, 4.2)


def measure(program: str, *arguments: object, ranks: int = 0) -> tuple[float, float, list[str]]:
    """Its seconds, the peak MB of its largest process, and the lines that it printed."""
    command = [sys.executable, str(pi.CODE / program), *map(str, arguments)]
    printed = SameResult(".+")
    line = shlex.join(launch_command(command, ranks) if ranks else command)
    used = TimedCommand(program, line, same=printed).run()
    return used.seconds, used.peak_bytes / MEGABYTE, printed.result or []


def memory() -> None:
    print("\nPeak memory of the largest process, in MB")
    _, peak, printed = measure("serial_numpi.py", "1e7")
    claim = float(re.findall(r"memory ([\d.]+)", printed[0])[0])
    row("serial_numpi.py 1e7", f"{peak:.0f}", f"it claims {claim:.0f}")
    small, large = (measure("chunked_numpi.py", samples)[1] for samples in ("1e6", "15e7"))
    row("chunked_numpi.py 1e6, and 15e7", f"{small:.0f}, and {large:.0f}")
    target("  its growth", round(large - small, 1), 5, at_most=True)
    peak = measure("mpi_numpi.py", "15e7", ranks=2)[1]
    target("mpi_numpi.py 15e7, on each of two ranks", peak, 100, at_most=True)
    peak = measure("fast_numpi.py", "15e7", "--kernel", "numpy")[1]
    row("fast_numpi.py 15e7 --kernel numpy", f"{peak:.0f}")


def long_run() -> None:
    threads = ("--threads", str(os.cpu_count() or 1))
    samples = min(LONG_RUN, pi.samples_for(pi.fast_program(*threads), LONG_RUN_SECONDS, 10**8))
    print(f"\nA long run: fast_numpi.py {samples:.3g} {' '.join(threads)}", flush=True)
    if samples < LONG_RUN:
        print(f"  {LONG_RUN:g} samples would take over {LONG_RUN_SECONDS} s here.", flush=True)
    start_up, _, _ = measure("fast_numpi.py", 1)
    _, small, _ = measure("fast_numpi.py", "1e8", *threads)
    _, large, printed = measure("fast_numpi.py", samples, *threads)
    print(*(f"  {line}" for line in printed), sep="\n")
    row("Start-up, in seconds", f"{start_up:.2f}")
    row("Peak MB at 1e8 samples, and in this run", f"{small:.0f}, and {large:.0f}")
    target("  its growth", round(large - small, 1), 5, at_most=True)


def slow_node(rounds: int, seconds: float) -> None:
    print("\nTwo nodes of the practice cluster, one of them at quarter speed", flush=True)
    if sys.platform != "linux" or os.geteuid() != 0:
        again = shlex.join(["sudo", sys.executable, "-Bm", "benchmarks.pi_programs", "slow-node"])
        print(f"  Not measured: the cluster needs Linux and root. There, run:\n  {again}")
        return
    cluster = [sys.executable, "-Pm", "pilab", "cluster", "--nodes", "2", "--slow", "node02"]
    inside = [sys.executable, "-m", nodes.__name__, str(rounds), str(seconds)]
    finished = run([*cluster, "--", *inside], timeout=600 + 300 * rounds, env=launch_environment())
    if "Traceback" in finished.stderr or finished.timed_out:
        raise PilabError(f"The runs on the cluster failed:\n{last_lines(finished.stderr)}")
    if not finished.ok:
        print(f"  Not measured: {finished.stderr.strip()}")
        return
    samples, times = json.loads(finished.stdout)
    alone = zip(times[nodes.FAST_ALONE], times[nodes.SLOW_ALONE], strict=True)
    ideal = [1 / (1 / fast + 1 / slow) for fast, slow in alone]
    row(f"{samples:.2g} samples, {rounds} rounds", "ns per sample", "times the ideal")
    for name, values in times.items():
        row(name, spread(values), spread(ratios(values, ideal)))
    for name in (nodes.DYNAMIC, nodes.SLOW_FIRST):
        target(name, median(ratios(times[name], ideal)), 1.15, at_most=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pi_programs", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; default: all")
    add("--rounds", type=int, help="default: 11 for speed, 5 for slow-node")
    add("--seconds", type=float, default=1, help="the length of a whole program's run; default: 1")
    add("--plot", type=Path, metavar="FILE", help="draw the speeds here")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()!r}: choose from {', '.join(PARTS)}")
    if (options.rounds is not None and options.rounds < 1) or not 0.05 <= options.seconds <= 60:
        parser.error("--rounds must be at least 1, and --seconds from 0.05 to 60")
    parts = options.parts or PARTS
    print("Measuring. All four parts take about five minutes; leave the machine idle.", flush=True)
    if "speed" in parts:
        speed(options.rounds or 11, options.seconds, options.plot)
    if "memory" in parts:
        memory()
    if "long" in parts:
        long_run()
    if "slow-node" in parts:
        slow_node(options.rounds or 5, 3 * options.seconds)


if __name__ == "__main__":
    try:
        main()
    except PilabError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit("Stopped by Ctrl-C.")
