"""How soon the practice cluster is ready, and how true its slow nodes and links are. Needs root.

python -m benchmarks.practice_cluster
"""

import json
import shlex
import statistics
import sys

from pilab.base.processes import run

REPEATS = 5

# Counts turns of a loop for half a second, and notes the longest wait between two of them.
SPIN = """
import time
last = started = time.perf_counter()
turns = pause = 0
while last < started + 0.5:
    now = time.perf_counter()
    turns, pause, last = turns + 1, max(pause, now - last), now
print([turns / (last - started), pause])
"""
TRANSFER = """
import time
from mpi4py import MPI
MPI.COMM_WORLD.Barrier()
started = time.perf_counter()
MPI.COMM_WORLD.Bcast(bytearray(10_000_000))
MPI.COMM_WORLD.Barrier()
if MPI.COMM_WORLD.rank == 0:
    print(80 / (time.perf_counter() - started))
"""


def on_head(script, *options):
    command = [sys.executable, "-Pm", "pilab", "cluster", *options, "--", "bash", "-ec", script]
    finished = run(command, timeout=300)
    if not finished.ok:
        sys.exit(finished.stderr)
    return finished


def repeated(script, *options):
    lines = on_head(f"for _ in $(seq {REPEATS}); do {script}; done", *options).stdout.splitlines()
    return [json.loads(line) for line in lines]


def spread(values, digits):
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def main():
    print(f"Median (least to most) of {REPEATS}")
    for nodes in ("3", "16"):
        seconds = [on_head("true", "--nodes", nodes).seconds for _ in range(REPEATS)]
        print(f"Start and stop, {nodes} nodes: {spread(seconds, 1)} s", flush=True)
    for share in ("0.25", "0.5", "0.95"):
        spin = f"for node in node01 node02; do srun -w $node python -Sc {shlex.quote(SPIN)}; done"
        runs = repeated(spin, "--slow", "node02", "--slow-share", share)
        normal, slow = runs[::2], runs[1::2]
        speeds = [b[0] / a[0] for a, b in zip(normal, slow, strict=True)]
        pauses = [1000 * pause for _, pause in slow]
        print(f"Share {share}: speed {spread(speeds, 2)}, longest pause {spread(pauses, 0)} ms")
    root = "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1"
    program = shlex.join([sys.executable, "-c", TRANSFER])
    rates = repeated(f"{root} mpirun -n 2 --host node01,node02 {program}", "--link", "100Mbit")
    print(f"MPI over a 100 Mbit link: {spread(rates, 0)} Mbit/s")


if __name__ == "__main__":
    main()
