"""How true `pilab profile` is with no options, and what it costs the program that it measures.

python -m benchmarks.profiler_overhead [--rounds N] [--python PATH] [--cpu] [--trace] [PROGRAM ...]

Each program is a loop over a few lines. The truth is each line's share in a plain run that reads
the clock around it. The cost is the time of the whole loop under the profiler, over that in a
plain run with no such readings. Every round makes all three runs, in rotating order, and a figure
is the median over the rounds. On a busy machine, use --cpu, which goes by processor time.
"""

import argparse
import contextlib
import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from pilab.base.processes import run
from pilab.base.pythons import chosen_python
from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import run_profile

GOAL_POINTS, GOAL_RATIO = 5, 1.1
START = """\
import difflib, fractions, hashlib, json, random, sys, time
import numpy as np
random.seed(0)
a, b = ("".join(random.choices("ACGT", k=1000)) for _ in range(2))
items, small, large = list(range(3000)), np.ones(20_000), np.ones(2_000_000)
now = getattr(time, sys.argv[1])
def count(n):
    total = 0
    for i in range(n):
        total += i * i % 7
    return total
def darts(n):
    hits = 0
    for _ in range(n):
        x = random.random() * 2 - 1
        y = random.random() * 2 - 1
        if x * x + y * y <= 1:
            hits += 1
    return hits
def orbit(n):
    x = y = i = 0
    while i < n:
        x, y = x * x - y * y - 0.5, 2 * x * y + 0.1
        i += 1
"""
# Each program's turns, and its lines.
PROGRAMS = {
    "phases": (
        1,
        "count(5_000_000)",
        "difflib.SequenceMatcher(None, a, b, autojunk=False).ratio()",
        "hashlib.pbkdf2_hmac('sha256', b'x', b'y', 1_000_000)",
        "for _ in range(30): np.sqrt(large)",
    ),
    "brief-calls": (
        12_000,
        "count(800)",
        "np.sqrt(small)",
        "sum(map(fractions.Fraction, b'pilab'))",
    ),
    "operators": (12_000, "found = -1 in items", "power = 7 ** (4000 + turn % 2)", "count(400)"),
    "turns": (
        60,
        "hashlib.pbkdf2_hmac('sha256', b'x', b'y', 25_000)",
        "count(40_000)",
        "large * 2",
    ),
    "waits": (100, "time.sleep(0.005)", "count(80_000)", "np.sqrt(large)"),
    "tight-loops": (1, "darts(3_000_000)", "orbit(4_000_000)"),
}


def source(turns: int, lines: list[str], stamped: bool) -> str:
    body = []
    for number, line in enumerate(lines):
        body += ["at = now()", line, f"spent[{number}] += now() - at"] if stamped else [line]
    loop = "".join(f"        {line}\n" for line in body)
    return (
        f"{START}def main():\n    for turn in range({turns}):\n{loop}"
        f"spent, began = [0] * {len(lines)}, now()\nmain()\n"
        "with open('times.json', 'w') as file: json.dump([now() - began, spent], file)\n"
    )


def as_points(seconds: list[float]) -> list[float]:
    return [100 * each / sum(seconds) for each in seconds]


def one_run(arm: str, name: str, options: argparse.Namespace) -> tuple[float, list[float]]:
    """Return the seconds of the loop, and of each of its lines as that arm sees them."""
    turns, *lines = PROGRAMS[name]
    Path("job.py").write_text(source(turns, lines, stamped=arm == "truth"))
    clock = "process_time" if options.cpu else "perf_counter"
    if arm != "profiled":
        finished = run([chosen_python(options.python).path, "job.py", clock], timeout=300)
        if not finished.ok:
            sys.exit(finished.stderr)
        return tuple(json.loads(Path("times.json").read_text()))
    summary = run_profile(plan("job.py", [clock], trace=options.trace, python=options.python))
    first, seconds = START.count("\n") + 3, [0.0] * len(lines)
    for sample in summary.ranks[0].samples:
        for at in sample.stack:
            if at.function == "main" and at.line >= first:
                seconds[at.line - first] += (
                    sample.processor_seconds if options.cpu else sample.seconds
                )
    return json.loads(Path("times.json").read_text())[0], seconds


def measure(name: str, options: argparse.Namespace) -> bool:
    """Print a program's row, and return whether it met the goals."""
    arms, ratios, truths, shown = ["truth", "plain", "profiled"], [], [], []
    for turn in range(options.rounds):
        order = arms[turn % 3 :] + arms[: turn % 3]
        runs = {arm: one_run(arm, name, options) for arm in order}
        ratios.append(runs["profiled"][0] / runs["plain"][0])
        truths.append(as_points(runs["truth"][1]))
        shown.append(as_points(runs["profiled"][1]))
    truth, ours = ([*map(statistics.median, zip(*each, strict=True))] for each in (truths, shown))
    error = max(abs(one - other) for one, other in zip(truth, ours, strict=True))
    low, ratio, high = statistics.quantiles(ratios, method="inclusive")
    shares = "  ".join(f"{a:.0f}/{b:.0f}" for a, b in zip(ours, truth, strict=True))
    print(f"{name:12}{ratio:7.3f}{low:7.3f} to{high:6.3f}{error:8.1f}  {shares}", flush=True)
    return error <= GOAL_POINTS and ratio < GOAL_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", metavar="PROGRAM", help=", ".join(PROGRAMS))
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--python", type=os.path.abspath, help="It needs NumPy.")
    parser.add_argument("--cpu", action="store_true")
    parser.add_argument("--trace", action="store_true", help="Measure --trace instead.")
    options = parser.parse_args()
    if options.rounds < 2 or not PROGRAMS.keys() >= set(options.programs):
        parser.error(f"give two rounds or more, and programs among {', '.join(PROGRAMS)}")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, which --cpu would count.
    print(f"{chosen_python(options.python)}\n{'Cost':>19}{'quartiles':>16}{'Error':>8}  shown/true")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        met = all([measure(name, options) for name in options.programs or PROGRAMS])  # noqa: C419
    print(f"It {'meets' if met else 'MISSES'} its goals: {GOAL_POINTS} points, {GOAL_RATIO} times.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
