"""What `pilab verify` costs: its time on the heat program, and its memory as messages grow.

python -m benchmarks.verify_overhead [--rounds N] [--heat SIDE STEPS]

The times are of whole commands on 2 ranks, start-up included. Each round runs both arms, in
alternating order, and the cost is the median of the rounds' ratios.
"""

import argparse
import statistics
import sys
from pathlib import Path

from pilab.base.processes import run, scratch_folder
from pilab.base.units import MEGABYTE
from pilab.course.material import material_root
from pilab.mpi.launch import launch_command, launch_environment

GOAL = 2
MOST_GROWTH = 1.1
MESSAGES = (20_000, 200_000)
PEAK = """\
import resource, sys
unit = 1 if sys.platform == "darwin" else 1024
print("peak", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""
SWAPS = f"""\
import sys
import numpy as np
from mpi4py import MPI
comm, mine, theirs = MPI.COMM_WORLD, np.ones(1), np.ones(1)
for _ in range(int(sys.argv[1]) // 2):
    comm.Sendrecv(mine, 1 - comm.rank, recvbuf=theirs)
if comm.rank:
    sys.exit()
{PEAK}"""
VERIFIES_SWAPS = f"""\
import sys
from pilab.verify.run import verify
assert verify("swaps.py", sys.argv[1:], 2).picture.whole.messages == int(sys.argv[1])
{PEAK}"""


def timed(command: list[str], folder: Path) -> tuple[float, str]:
    finished = run(command, cwd=folder, timeout=900, env=launch_environment())
    if not finished.ok:
        sys.exit(f"{command} failed:\n{finished.stdout}{finished.stderr}")
    return finished.seconds, finished.stdout


def time_is_within_its_goal(heat: list[str], rounds: int, folder: Path) -> bool:
    program = [str(material_root() / "code/mpi_heat.py"), *heat]
    arms = {
        "mpirun": launch_command([sys.executable, *program], 2),
        "pilab verify": [sys.executable, "-Pm", "pilab", "verify", "-n", "2", *program],
    }
    times: dict[str, list[float]] = {arm: [] for arm in arms}
    for turn in range(rounds):
        for arm in sorted(arms, reverse=turn % 2 == 1):
            times[arm].append(timed(arms[arm], folder)[0])
    ratios = [ours / plain for plain, ours in zip(*times.values(), strict=True)]
    low, ratio, high = statistics.quantiles(ratios, method="inclusive")
    for arm, seconds in times.items():
        print(f"{arm:14}{statistics.median(seconds):6.2f} s")
    print(f"ratio {ratio:.2f} (quartiles {low:.2f} to {high:.2f}); the goal is under {GOAL}")
    return ratio < GOAL


def memory_is_flat(folder: Path) -> bool:
    (folder / "swaps.py").write_text(SWAPS)
    peaks = []
    for messages in MESSAGES:
        seconds, output = timed([sys.executable, "-Pc", VERIFIES_SWAPS, str(messages)], folder)
        rank, pilab = (int(line.split()[1]) / MEGABYTE for line in output.splitlines())
        print(
            f"{messages:9,} messages: {seconds:5.1f} s, a rank {rank:.0f} MB, pilab {pilab:.0f} MB"
        )
        peaks.append((rank, pilab))
    return all(large < MOST_GROWTH * small for small, large in zip(*peaks, strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--heat", nargs=2, default=["1000", "1000"], metavar=("SIDE", "STEPS"))
    options = parser.parse_args()
    if options.rounds < 2:
        parser.error("a spread needs two rounds or more")
    with scratch_folder() as folder:
        met = [
            time_is_within_its_goal(options.heat, options.rounds, folder),
            memory_is_flat(folder),
        ]
    print("Both goals are met." if all(met) else "A goal is MISSED.")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
