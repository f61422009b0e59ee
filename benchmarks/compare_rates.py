"""How often `pilab compare`, with its default settings, is right on this machine.

python -m benchmarks.compare_rates [--seconds 0.03] [--trials 40] [--stop-after SECONDS]
    [--against | --revision]
python -m benchmarks.compare_rates --seconds 1 --record FILE [--runs 130]
python -m benchmarks.compare_rates --replay FILE

A command is compared with itself, and with one that does 20% more of the same work. Live trials
of a long command take hours. So --record adds real runs of one command to a file, and --replay
feeds them in order to the real procedure, from every starting point, with B's multiplied by 1.2.
"""

import argparse
import contextlib
import itertools
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pilab.measure.compare import compare_with_revision
from pilab.measure.compare.rounds import compare
from pilab.measure.compare.runs import TimedCommand, TimedRun
from pilab.measure.compare.saved import measure, speedup_since
from pilab.measure.compare.statistics import Speedup

CASES = {1.0: "no clear difference", 1.2: "slower"}  # B's work over A's, and the right verdict
PROMISE = 19 / 20


def work(steps):
    """A loop in awk, which starts in a millisecond: 20% more steps is 20% more time."""
    return TimedCommand(
        "awk", f"awk 'BEGIN {{ for (i = 0; i < {steps:.0f}; i++) total += i * i }}'"
    )


def steps_for(seconds):
    return 1e6 * seconds / statistics.median(work(1e6).run().seconds for _ in range(5))


def live(steps, trials):
    for _ in trials:
        for factor in CASES:
            a, b = work(steps), work(steps * factor)
            a.run(), b.run()  # to warm up
            found = compare(a.run, b.run)
            yield factor, found.speedup, found.a + found.b


def against(steps, trials):
    """Every saved measurement against every one made in another round."""
    rounds = [{factor: measure(work(steps * factor)) for factor in CASES} for _ in trials]
    for then, now in itertools.permutations(rounds, 2):
        for factor in CASES:
            yield factor, speedup_since(then[1.0], now[factor]), now[factor].side.runs


def revision(steps, trials):
    """The committed script against the one in the working tree, as `--against HEAD` does it."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("job.sh").write_text(f"exec {work(steps).command}")
        for words in ["init", "add .", "-c user.name=a -c user.email=a@localhost commit -m old"]:
            subprocess.run(["git", *words.split()], check=True, capture_output=True)
        for _, factor in ((trial, factor) for trial in trials for factor in CASES):
            Path("job.sh").write_text(f"exec {work(steps * factor).command}")
            found = compare_with_revision("HEAD", "sh job.sh")
            runs = list(map(TimedRun, found.a.seconds + found.b.seconds))
            yield factor, Speedup(found.speedup, *found.interval), runs


def replay(times):
    random.seed(1)
    for start, factor in itertools.product(range(len(times)), CASES):
        upcoming = itertools.cycle(times[start:] + times[:start])
        found = compare(playing(upcoming, 1), playing(upcoming, factor))
        yield factor, found.speedup, found.a + found.b


def playing(times, factor):
    return lambda: TimedRun(next(times) * factor)


def record(path, seconds, runs):
    kept = json.loads(path.read_text()) if path.exists() else {"steps": steps_for(seconds)}
    times = kept.get("times", []) + [work(kept["steps"]).run().seconds for _ in range(runs)]
    path.write_text(json.dumps({**kept, "times": times}))
    low, *_, high = statistics.quantiles(times, n=20)
    print(f"{len(times)} runs, median {statistics.median(times):.3f} s, {low:.3f} to {high:.3f} s")


def report(trials):
    """Print both rates, and return the right verdict's share in each case."""
    rates = []
    for factor, right in CASES.items():
        mine = [(speedup, runs) for each, speedup, runs in trials if each == factor]
        verdicts = Counter(speedup.verdict for speedup, _ in mine)
        low, middle, high = statistics.quantiles(1 / speedup.estimate for speedup, _ in mine)
        counts = [len(runs) for _, runs in mine]
        one = statistics.median(run.seconds for _, runs in mine for run in runs)
        print(
            f"B does {factor} times the work: right {verdicts[right]} of {len(mine)}, "
            f"{dict(verdicts)}\n  measured {middle:.3f} (middle half {low:.3f} to {high:.3f}); "
            f"{statistics.median(counts):.0f} runs (at most {max(counts)}) of {one:.3f} s"
        )
        rates.append(verdicts[right] / len(mine))
    return rates


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--seconds", type=float, default=0.03, help="of one run")
    parser.add_argument("--trials", type=int, default=40, help="of each case")
    parser.add_argument("--stop-after", type=float, default=3600, help="start no trial later")
    parser.add_argument("--against", action="store_true", help="rate --save and --against")
    parser.add_argument("--revision", action="store_true", help="rate --against REVISION")
    parser.add_argument("--record", type=Path)
    parser.add_argument("--runs", type=int, default=130, help="to record")
    parser.add_argument("--replay", type=Path)
    options = parser.parse_args()
    if options.record:
        return record(options.record, options.seconds, options.runs)
    started = time.monotonic()
    if options.replay:
        trials = replay(json.loads(options.replay.read_text())["times"])
    else:
        deadline = started + options.stop_after
        rounds = itertools.takewhile(lambda _: time.monotonic() < deadline, range(options.trials))
        method = against if options.against else revision if options.revision else live
        trials = method(steps_for(options.seconds), rounds)
    false_alarms_avoided, found = report(list(trials))
    print(f"{time.monotonic() - started:.0f} s in all")
    # A saved run promises not to cry wolf, and no more.
    if false_alarms_avoided < PROMISE or (found < PROMISE and not options.against):
        sys.exit("Under 19 in 20.")


if __name__ == "__main__":
    main()
