"""Paced nodes: how the cores are shared out, and that the kernel is given each node's share."""

import json
import os
import re
from collections import Counter

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.cluster.practice.limits import limits, plan_groups
from pilab.cluster.practice.pacing import Capacity, share_for, this_capacity
from pilab.cluster.practice.plan import make_plan, paced
from pilab.mpi.cpus import read_pace
from tests.support.cluster import cgroups_of, open_cluster, require_cluster, share_of
from tests.support.commands import PILAB, eventually


def machine(cores=2, quota=None, megabytes=8000):
    return Capacity(tuple(range(cores)), quota, megabytes)


def plan(nodes=12, slow=(), share=None):
    return paced(make_plan(nodes, "none", "none", list(slow), share), machine())


@pytest.mark.parametrize("cores", [2, 3, 4, 8, 64])
def test_the_nodes_on_the_fullest_core_fit_it_with_room_to_spare(cores):
    for nodes in range(1, 17):
        fullest = max(Counter(node % cores for node in range(nodes)).values())
        assert 75 < round(100 * fullest * share_for(nodes, machine(cores))) <= 85


def test_a_containers_quota_counts_as_the_size_of_the_machine():
    assert share_for(12, machine(64, quota=2)) == share_for(12, machine(2)) == 0.14


@pytest.mark.parametrize(
    ("small", "cause", "fix"),
    [
        (machine(1), "1 core would give each node 7%", "--nodes 8 or fewer"),
        (machine(8, quota=0.5), "0.5 cores", "--nodes 4 or fewer"),
        (machine(4, megabytes=550), "550 MB are free", "--nodes 5 or fewer"),
        (machine(4, megabytes=50), "50 MB are free", "Leave out --paced"),
    ],
)
def test_a_machine_that_is_too_small_is_told_what_would_fit(small, cause, fix):
    with pytest.raises(PilabError) as caught:
        share_for(12, small)
    assert cause in caught.value.cause and fix in caught.value.fix


def test_a_slow_node_keeps_a_part_of_the_pace_and_never_too_little():
    shares = plan(slow=["node02"], share=0.5).pace.shares
    assert (shares["node01"], shares["node02"]) == (0.14, 0.07)
    with pytest.raises(UsageError, match=r"--slow-share 0\.15 or more"):
        plan(slow=["node02"], share=0.1)
    assert plan(slow=["node02"], share=0.15).slow


def test_both_versions_of_cgroups_get_the_same_share(tmp_path):
    (tmp_path / "cgroup.subtree_control").write_text("cpu")
    twelve = plan(slow=["node12"])
    *_, usual, slow = (limits(group, twelve) for group in plan_groups(twelve, "0::/", tmp_path))
    assert usual == {"cpu.max": "2800 20000", "cpu.weight": "100"}
    assert slow == {"cpu.max": "1000 28572", "cpu.weight": "25"}
    v1 = limits(plan_groups(twelve, "1:cpu:/", tmp_path)[0], twelve)
    assert (v1["cpu.cfs_quota_us"], v1["cpu.cfs_period_us"]) == ("2800", "20000")


def test_the_pace_is_read_as_it_was_written_and_only_in_a_known_version(tmp_path):
    assert read_pace(tmp_path) is None
    (file := tmp_path / "etc/pilab/pace.json").parent.mkdir(parents=True)
    file.write_text(plan().pace.as_json())
    assert read_pace(tmp_path) == plan().pace
    file.write_text(file.read_text().replace('"version": 1', '"version": 2'))
    assert read_pace(tmp_path) is None


@pytest.mark.cluster
def test_one_core_is_refused_twelve_nodes():
    require_cluster()
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    finished = run([*one_core, *PILAB, "cluster", "--nodes", "12", "--paced", "true"], timeout=60)
    assert finished.returncode == 1 and "too small for 12 paced nodes" in finished.stderr


@pytest.mark.cluster
def test_paced_nodes_are_held_to_their_shares_and_the_doctor_knows_it(workspace):
    options = ["--nodes", 4, "--paced", "--slow", "node02", "--slow-share", 0.5]
    with open_cluster(*options, cwd=workspace) as cluster:
        share = share_for(4, this_capacity())
        told = json.loads(cluster.run("ssh node03 cat /etc/pilab/pace.json").stdout)["shares"]
        assert told == {"node01": share, "node02": share / 2, "node03": share, "node04": share}
        for node in ("node01", "node02"):
            assert share_of(cluster, node) == pytest.approx(told[node], rel=0.001)
        assert cluster.run("ssh node04 nproc").stdout == "1\n"
        assert "rate 100Mbit" in cluster.as_root("node01", "tc qdisc show dev eth0")
        said = cluster.run("pilab doctor --timeout 120 --hosts node01,node02").stdout
        assert re.search(f"node02 +paced at {50 * share:.3g}% of a core", said), said
        assert "\nReady for the workshop" in said
        assert cgroups_of(cluster.process.pid)
    assert eventually(lambda: not cgroups_of(cluster.process.pid))
