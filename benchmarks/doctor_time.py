"""How long `pilab doctor` takes to answer, on a practice cluster. Needs root.

python -m benchmarks.doctor_time
"""

import statistics
import sys

from tests.support.cluster import CUT_LINK, open_cluster

TARGET_SECONDS = 10
REPEATS = 3
# Each case's command, and the exit status that it must give. node04 is down.
CASES = {
    "this machine": ("pilab doctor", 0),
    "three nodes, by ssh": ("pilab doctor --hosts node01,node02,node03", 0),
    "three nodes, by Slurm": ("salloc -w node01,node02,node03 pilab doctor", 0),
    "one of three down": ("pilab doctor --hosts node01,node02,node04", 1),
}


def main():
    times = {case: [] for case in CASES}
    with open_cluster("--nodes", 4) as cluster:
        cluster.as_root("node04", CUT_LINK)
        for _ in range(REPEATS):
            for case, (script, status) in CASES.items():
                finished = cluster.run(script)
                if finished.returncode != status:
                    sys.exit(f"{case}:\n{finished.stdout}{finished.stderr}")
                times[case].append(finished.seconds)
    for case, seconds in times.items():
        median = statistics.median(seconds)
        print(f"{case:22} {median:.1f} s ({min(seconds):.1f} to {max(seconds):.1f})")
    if max(map(max, times.values())) >= TARGET_SECONDS:
        sys.exit(f"The target of {TARGET_SECONDS} s was missed.")


if __name__ == "__main__":
    main()
