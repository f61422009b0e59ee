"""What each profiler costs the program that it measures: sampling beside kernprof.

python -m benchmarks.profiler_overhead [--rounds N] [--workload loop|arrays]

Each program times its own work, so start-up is left out and reported apart. Every round runs all
arms, in rotating order, and an arm's cost is the median of its ratios to that round's plain run.
On Linux everything is held to one core, as when ranks fill a node and leave py-spy none of its own.
"""

import argparse
import os
import statistics
import sys
import tempfile
from pathlib import Path

from pilab.base.processes import run

GOAL = 1.05
PROGRAM = """\
import random, time
import numpy as np
from line_profiler import profile

@profile
def loop():
    hits = 0
    for _ in range(2_000_000):
        x, y = random.random(), random.random()
        hits += x * x + y * y <= 1

@profile
def arrays():
    hits, rng = 0, np.random.default_rng(1)
    for _ in range(800):
        darts = rng.random((2, 100_000), dtype=np.float32)
        darts *= darts
        darts[0] += darts[1]
        hits += np.count_nonzero(darts[0] <= 1)

started = time.perf_counter()
{workload}()
print(time.perf_counter() - started)
"""
PILAB = [sys.executable, "-Pm", "pilab", "profile"]
SAMPLING = "pilab profile --sample"
ARMS = {
    "python": [sys.executable],
    SAMPLING: [*PILAB, "--sample"],
    "pilab profile": PILAB,
    "kernprof -l": [sys.executable, "-m", "kernprof", "-l"],
}


def measure(workload: str, rounds: int) -> dict[str, list[tuple[float, float]]]:
    """For each arm and round, the seconds of the work and of all the rest."""
    times: dict[str, list[tuple[float, float]]] = {arm: [] for arm in ARMS}
    arms = list(ARMS)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "darts.py").write_text(PROGRAM.format(workload=workload))
        for turn in range(rounds):
            for arm in arms[turn % len(arms) :] + arms[: turn % len(arms)]:
                finished = run([*ARMS[arm], "darts.py"], cwd=Path(folder), timeout=300)
                if not finished.ok:
                    sys.exit(f"{arm} failed:\n{finished.stderr}")
                work = float(finished.stdout.split()[0])
                times[arm].append((work, finished.seconds - work))
    return times


def report(workload: str, times: dict[str, list[tuple[float, float]]]) -> bool:
    """Print the table. Returns whether sampling met its goal."""
    print(f"\n{workload:24}{'work':>8}{'ratio':>8}{'quartiles':>16}{'the rest':>10}")
    costs = {}
    for arm, rounds in times.items():
        work, rest = map(statistics.median, zip(*rounds, strict=True))
        ratios = [ours[0] / plain[0] for ours, plain in zip(rounds, times["python"], strict=True)]
        low, costs[arm], high = statistics.quantiles(ratios, method="inclusive")
        print(f"{arm:24}{work:6.3f} s{costs[arm]:8.3f}{low:8.3f} to{high:6.3f}{rest:7.2f} s")
    met = costs[SAMPLING] < GOAL
    print(f"Sampling {'meets' if met else 'MISSES'} its goal of under {GOAL - 1:.0%}.")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=16)
    parser.add_argument("--workload", choices=["loop", "arrays"])
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("a spread needs two rounds or more")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    workloads = [options.workload] if options.workload else ["loop", "arrays"]
    met = [report(workload, measure(workload, options.rounds)) for workload in workloads]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
