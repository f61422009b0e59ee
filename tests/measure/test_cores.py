import os
import sys

import pytest

from pilab.base.processes import run
from pilab.inside.machine import Placement, cpu_quota, physical_cores
from pilab.measure.cores import PROBE, places_in, real_cores

FOUR = ["0", "1", "2", "3"]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        pytest.param([Placement("a", "laptop", FOUR)] * 2, 2, id="cores to spare"),
        pytest.param([Placement("a", "laptop", FOUR)] * 6, 4, id="too many ranks"),
        pytest.param(
            [Placement("a", "laptop", [core]) for core in "0011"], 2, id="pinned in pairs"
        ),
        pytest.param([Placement(pi, pi, FOUR) for pi in "abc"] * 4, 12, id="three full Pis"),
        pytest.param([Placement(pi, "raspberrypi", FOUR) for pi in "ab"] * 4, 8, id="one name"),
        pytest.param([Placement(pi, pi, FOUR) for pi in "aaaaaab"], 5, id="one Pi overfull"),
        pytest.param([Placement("a", node, ["0", "1"]) for node in "xyz"], 2, id="one machine"),
        pytest.param([Placement("a", "box", FOUR, 2.5)] * 4, 2, id="a container's quota"),
        pytest.param(
            [Placement("a", "x", FOUR), Placement("a", "y", FOUR, 0.25)], 2, id="a slow node"
        ),
        pytest.param([Placement("a", node, ["0"], pace=0.14) for node in "xyz"], 3, id="paced"),
        pytest.param(
            [Placement("a", node, FOUR, pace=0.14) for node in "xxy"], 2, id="paced, two on one"
        ),
    ],
)
def test_a_core_counts_once_and_only_if_a_rank_is_there_to_use_it(places, expected):
    assert real_cores(places) == expected


def test_the_hardware_threads_of_a_core_are_one_core(tmp_path):
    siblings = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    write(tmp_path, {siblings.format(cpu): f"{cpu % 2},{cpu % 2 + 2}" for cpu in range(4)})
    assert len(physical_cores([0, 1, 2, 3], tmp_path)) == 2
    assert len(physical_cores([0, 2], tmp_path)) == 1
    assert len(physical_cores([0, 2], tmp_path / "no topology")) == 2


def test_the_tightest_quota_above_a_process_holds(tmp_path):
    write(tmp_path, {"proc/self/cgroup": "0::/a/b", "sys/fs/cgroup/a/b/cpu.max": "max 100000"})
    assert cpu_quota(tmp_path) is None
    write(tmp_path, {"sys/fs/cgroup/a/cpu.max": "150000 100000"})
    assert cpu_quota(tmp_path) == 1.5


def test_a_quota_is_found_in_the_older_control_groups(tmp_path):
    write(tmp_path, {"proc/self/cgroup": "3:cpu,cpuacct:/docker/abc"})
    limits = {"cpu.cfs_quota_us": 200000, "cpu.cfs_period_us": 100000}
    write(tmp_path / "sys/fs/cgroup/cpu,cpuacct", limits)
    assert cpu_quota(tmp_path) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has taskset")
def test_ranks_held_to_one_cpu_have_one_core():
    cpu = str(min(os.sched_getaffinity(0)))
    printed = run(["taskset", "-c", cpu, *PROBE], timeout=60).stdout
    places = places_in(f"Welcome to node01\n{printed}[1] {printed}")
    assert len(places) == 2
    assert real_cores(places) == 1
