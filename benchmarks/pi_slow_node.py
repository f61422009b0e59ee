"""The two schedules with one of two nodes slow. `pi_programs` runs this on a practice cluster."""

import json
import sys

from benchmarks.pi_arms import fast_program, interleaved, require_same_hits, samples_for
from pilab.mpi.hosts import Host

FAST, SLOW = Host("node01", 1), Host("node02", 1)
FAST_ALONE, SLOW_ALONE = "The fast node alone", "The slow node alone"
STATIC, DYNAMIC, SLOW_FIRST = "Static", "Dynamic", "Dynamic, rank 0 on the slow node"


def main(rounds: int, seconds: float) -> None:
    fast_alone = fast_program(ranks=1, hosts=[FAST])
    samples = samples_for(fast_alone, seconds, 10**8)
    dynamic = ("--schedule", "dynamic")
    arms = {
        STATIC: (fast_program(ranks=2, hosts=[FAST, SLOW]), samples),
        DYNAMIC: (fast_program(*dynamic, ranks=2, hosts=[FAST, SLOW]), samples),
        FAST_ALONE: (fast_alone, samples),
        SLOW_FIRST: (fast_program(*dynamic, ranks=2, hosts=[SLOW, FAST]), samples),
        SLOW_ALONE: (fast_program(ranks=1, hosts=[SLOW]), samples // 5),
    }
    timings = interleaved(arms, rounds)
    whole_runs = [timing for name in arms if name != SLOW_ALONE for timing in timings[name]]
    require_same_hits(whole_runs, "The schedules")
    nanoseconds = {name: [timing.nanoseconds for timing in runs] for name, runs in timings.items()}
    print(json.dumps([samples, nanoseconds]))


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]))
