"""What timing an MPI call adds to it, in each of `pilab profile`'s modes.

python -m benchmarks.mpi_call_overhead [--rounds N] [--calls N]

One rank sends to itself, so that no waiting hides the cost. Within one profiled run, the same loop
runs by turns with mpi4py's own methods and with the timed ones. The figure is processor time of the
whole process, so it includes the thread that adds the calls up.
"""

import argparse
import contextlib
import json
import statistics
import sys
import tempfile
from pathlib import Path

from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import run_profile

GOAL_MICROSECONDS = 3
PROGRAM = """\
import json, sys, time
import numpy as np
from mpi4py import MPI

comm, data, room = MPI.COMM_WORLD, np.zeros(8), np.zeros(8)
rounds, calls = map(int, sys.argv[1:])
NAMES = "Barrier Allreduce Isend Recv Iprobe isend recv".split()
timed = {name: getattr(MPI.Comm, name) for name in NAMES} | {"Wait": MPI.Request.Wait}
plain = {name: method.__wrapped__ for name, method in timed.items()}

def barrier(Barrier, **_):
    for _ in range(calls):
        Barrier(comm)

def allreduce(Allreduce, **_):
    for _ in range(calls):
        Allreduce(comm, data, room)

def buffers(Isend, Recv, Wait, **_):
    for _ in range(calls // 3):
        request = Isend(comm, data, 0); Recv(comm, room, 0); Wait(request)

def objects(isend, recv, Wait, **_):
    for _ in range(calls // 3):
        request = isend(comm, 1.5, 0); recv(comm, source=0); Wait(request)

def polling(Iprobe, **_):
    for _ in range(calls):
        Iprobe(comm)

def seconds(loop, methods):
    if loop is objects:  # the plain arm pickles unmeasured, too
        (MPI.Pickle.__init__ if methods is timed else MPI.Pickle.__init__.__wrapped__)(MPI.pickle)
    started = time.process_time()
    loop(**methods)
    time.sleep(0.03)  # for the last calls to be added up
    return time.process_time() - started

added = {}
for loop in (barrier, allreduce, buffers, objects, polling) * rounds:
    extra = seconds(loop, timed) - seconds(loop, plain)
    added.setdefault(loop.__name__, []).append(extra / calls * 1e6)
with open("added.json", "w") as file:
    json.dump(added, file)
"""


def measure(trace: bool, rounds: int, calls: int) -> dict[str, list[float]]:
    """For each kind of call and each round, the microseconds added to one call."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("calls.py").write_text(PROGRAM)
        summary = run_profile(plan("calls.py", [str(rounds), str(calls)], 1, trace=trace))
        if summary.end.failure:
            sys.exit(summary.end.failure)
        return json.loads(Path("added.json").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--calls", type=int, default=30_000)
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("a spread needs two rounds or more")
    worst = 0.0
    print(f"{'Microseconds added':22}{'median':>8}{'quartiles':>15}")
    for mode in ("traced", "sampled"):
        for kind, added in measure(mode == "traced", options.rounds, options.calls).items():
            low, median, high = statistics.quantiles(added, method="inclusive")
            print(f"{mode:10}{kind:12}{median:8.2f}{low:7.2f} to{high:5.2f}")
            worst = max(worst, median)
    met = worst <= GOAL_MICROSECONDS
    print(f"Timing a call {'meets' if met else 'MISSES'} its goal of {GOAL_MICROSECONDS} µs.")
    sys.exit(not met)


if __name__ == "__main__":
    main()
