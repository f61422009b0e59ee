"""What the practice cluster decides before it starts. None of this needs root."""

import os
import shlex
import sys

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.cluster.practice import needs as practice_needs
from pilab.cluster.practice.limits import limits, plan_groups
from pilab.cluster.practice.plan import make_plan
from pilab.cluster.practice.settings import cgroup_plugin
from tests.support.commands import pilab


def plan(nodes=3, memory="1GB", link="none", slow=(), share=None):
    return make_plan(nodes, memory, link, list(slow), share)


@pytest.mark.parametrize("typed", ["512MB", "512m", " 512 MiB ", "0.5G", "0.5gb"])
def test_memory_is_read_as_people_type_it(typed):
    assert plan(memory=typed).megabytes == 512


@pytest.mark.parametrize("typed", ["100", "100Mbit", "100 mbit/s", "100Mbps", "0.1G"])
def test_a_link_speed_is_read_as_people_type_it(typed):
    assert plan(link=typed).link_megabits == 100


def test_slow_nodes_may_be_listed_or_repeated():
    assert plan(slow=["Node01, node02", "node03"]).slow == {"node01", "node02", "node03"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nodes": 0}, "from 1 to 16"),
        ({"nodes": 1000}, "from 1 to 16"),
        ({"memory": "512"}, "with its unit"),
        ({"memory": "1MB"}, "from 128MB"),
        ({"link": "100MB"}, "such as 100Mbit"),
        ({"link": "1gbit; true"}, "such as 100Mbit"),
        ({"slow": ["head"]}, "The nodes are node01, node02, node03"),
        ({"share": 0.5}, "add --slow"),
        ({"slow": ["node01"], "share": 25}, "0.5 is half speed"),
        ({"slow": ["node01"], "share": float("nan")}, "0.5 is half speed"),
    ],
)
def test_a_bad_option_is_told_what_would_do(options, message):
    with pytest.raises(UsageError, match=message):
        plan(**options)


def test_a_bad_option_is_refused_before_root_is_asked_for():
    finished = pilab("cluster", "--slow", "node09")
    assert finished.returncode == 2
    assert "there is no 'node09'" in finished.stderr


def missing(arguments=("cluster",)):
    with pytest.raises(PilabError, match="Lessons 00 to 06 need none of this") as caught:
        practice_needs.check_machine(list(arguments))
    return str(caught.value)


def test_another_system_is_told_that_it_needs_linux(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert "needs Linux" in missing()


def test_just_the_missing_packages_are_named(monkeypatch, tmp_path):
    for programs in practice_needs.DEBIAN_PACKAGES.values():
        for program in set(programs) - {"munged", "sbatch", "srun"}:
            (tmp_path / program).touch(0o755)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(practice_needs, "SYSTEM_PATH", str(tmp_path))
    assert "sudo apt install slurm-client munge\n" in missing()


def test_the_sudo_line_keeps_the_arguments_and_needs_no_path(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    arguments = ["cluster", "--", "echo", "two words"]
    sudo, *words = shlex.split(missing(arguments).splitlines()[-2])
    assert (sudo, words[-4:]) == ("sudo", arguments)
    assert run([*words[:-4], "--version"], timeout=60, env={"PATH": os.defpath}).ok


def v2_tree(root, offered, handed_down):
    (root / "user.slice/terminal.scope").mkdir(parents=True)
    (root / "cgroup.controllers").write_text(offered)
    for path, controllers in handed_down.items():
        (root / path / "cgroup.subtree_control").write_text(controllers)
    return "0::/user.slice/terminal.scope\n"


def test_v2_groups_go_under_the_nearest_group_that_can_hold_them(tmp_path):
    own = v2_tree(tmp_path, "cpu memory", {"": "cpu memory", "user.slice": "memory"})
    capped, slowed = plan(nodes=1), plan(nodes=1, slow=["node01"])
    assert plan_groups(capped, own, tmp_path)[0].folder.parent == tmp_path / "user.slice"
    memory, cpu = plan_groups(slowed, own, tmp_path)
    assert memory.folder == cpu.folder and cpu.folder.parent == tmp_path
    assert limits(memory, slowed) == {"memory.max": "1024M", "memory.swap.max": "0"}
    assert limits(cpu, slowed) == {"cpu.max": "1000 4000", "cpu.weight": "25"}


@pytest.mark.parametrize(
    ("offered", "message"), [("cpu", "cgroup_enable=memory"), ("cpu memory", r"echo \+memory")]
)
def test_a_missing_controller_is_named_with_the_ways_round_it(tmp_path, offered, message):
    own = v2_tree(tmp_path, offered, {"": "cpu"})
    with pytest.raises(PilabError, match=f"(?s)--memory none.*{message}"):
        plan_groups(plan(), own, tmp_path)
    assert plan_groups(plan(memory="none"), own, tmp_path) == []


def test_in_a_container_the_advice_is_not_the_line_that_the_kernel_refuses(tmp_path):
    own = v2_tree(tmp_path, "cpu memory", {"": ""})
    (tmp_path / "cgroup.type").write_text("domain")
    with pytest.raises(PilabError, match=r"--memory none.*--cgroupns=host") as caught:
        plan_groups(plan(), own, tmp_path)
    assert "subtree_control" not in str(caught.value)


def test_v1_groups_go_under_the_callers_own(tmp_path):
    (tmp_path / "memory/job").mkdir(parents=True)
    own = "4:memory:/job\n2:cpu,cpuacct:/outside/this/container\n0::/\n"
    groups = plan_groups(plan(nodes=1, slow=["node01"]), own, tmp_path)
    assert [group.folder.parent for group in groups] == [tmp_path / "memory/job", tmp_path / "cpu"]


@pytest.mark.parametrize("share", [0.05, 0.25, 0.33, 0.95, 1])
def test_a_slow_nodes_quota_is_its_share_of_a_short_period(tmp_path, share):
    slowed = plan(nodes=2, memory="none", slow=["node02"], share=share)
    normal, slow = (limits(group, slowed) for group in plan_groups(slowed, "1:cpu:/", tmp_path))
    quota, period = int(slow["cpu.cfs_quota_us"]), int(slow["cpu.cfs_period_us"])
    assert normal == {}
    assert quota / period == pytest.approx(share, rel=0.001)
    assert 1000 <= quota <= period <= 20_000


def test_a_slurm_that_can_do_without_cgroups_is_told_to():
    assert cgroup_plugin("slurm-wlm 23.11.4\n") == "cgroup/v1"
    assert cgroup_plugin("slurm-wlm 24.05.2\n") == "disabled"
