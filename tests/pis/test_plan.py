"""The plans and files that a set-up would apply. `make test-pis` applies them."""

import os
import sys
import time
import tomllib
from dataclasses import replace

import pytest

from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.base.sensors import Readings
from pilab.pis import tasks
from pilab.pis.description import Pi
from pilab.pis.found import found_cluster
from pilab.pis.plan import Material, changes, due_rounds
from pilab.pis.setup import print_cards
from pilab.pis.survey import PACKAGES, Account, Hardware, PiSurvey, parse_survey, survey_script
from pilab.pis.tasks import PlacedFile, Task
from pilab.pis.teaching import fitted_course
from pilab.pis.upkeep import problems_of

MATERIAL = Material("an edition", {"course.toml": b""})
MINIHPC = "ClusterName=pixie\n# RealMemory=1\nNodeName=node[01-02] CPUs=4\n"
STOCK = PiSurvey(
    hardware=Hardware(4, 1850, "eth0", "ssh-ed25519 AAAA"),
    hostname="raspberrypi",
    bits=64,
    machine="aarch64",
    python="3.13",
    ssh_version=(10, 0),
    free_bytes=10**10,
    seconds_ahead=0,
    limits_memory=True,
    mounts_home=False,
    exports=[],
    packages={"curl", "nftables", "python3-venv"},
    accounts=[Account("admin", 1000, "/home/admin")],
    groups={1000},
    tasks={},
    files={},
    slurm_conf="",
    services={},
    readings=Readings(),
)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="These scripts run on Pis.")


def stock(cluster, **differences):
    return {
        pi: replace(STOCK, **{"hostname": pi.name, **differences.get(pi.name, {})})
        for pi in cluster.pis
    }


def planned(cluster, surveys):
    """Each task that is due, by the names of its Pi and of itself."""
    rounds = due_rounds(found_cluster(cluster, surveys)[0], MATERIAL, 20_000)
    return {(pi.name, task.name): task for each in rounds for pi, task in each.items()}


def text_of(task):
    return "\n".join(file.content.decode(errors="replace") for file in task.files.values())


def after_set_up(cluster, surveys):
    """The surveys as they would be once every task had run."""
    plan, after = planned(cluster, surveys), {}
    for pi, survey in surveys.items():
        done = [task for (name, _), task in plan.items() if name == pi.name]
        files = {path: file.content for task in done for path, file in task.files.items()}
        after[pi] = replace(
            survey,
            packages=set(PACKAGES),
            tasks={task.name: task.digest for task in done},
            files=survey.files | files,
            slurm_conf=files.get("/etc/slurm/slurm.conf", survey.slurm_conf.encode()).decode(),
        )
    return after


def test_slurm_is_sized_from_each_node_and_only_the_pis_are_let_in(described):
    small = {"hardware": Hardware(2, 900, "eth0", "ssh-ed25519 BBBB"), "limits_memory": False}
    plan = planned(described, stock(described, node02=small))
    slurm = text_of(plan["head", "slurm"])
    assert "NodeName=node01 CPUs=4 RealMemory=1700\nNodeName=node02 CPUs=2 RealMemory=750" in slurm
    assert "DefMemPerCPU=375" in slurm and "ConstrainRAMSpace=no" in text_of(
        plan["node02", "slurm"]
    )
    clients = "192.168.77.11(rw,no_subtree_check) 192.168.77.12(rw,no_subtree_check)\n"
    assert f"/home/class {clients}" in text_of(plan["head", "export"])
    assert "{ 111, 2049, 6817, 6818 } drop" in text_of(plan["node01", "firewall"])


def test_nodes_take_the_time_at_once_when_the_heads_clock_is_set(described):
    surveys = after_set_up(described, stock(described))
    days_off = {pi: replace(survey, seconds_ahead=-250_000) for pi, survey in surveys.items()}
    following = [(node.name, "follow") for node in described.nodes]
    assert list(planned(described, days_off)) == [("head", "clock"), *following]


def test_an_old_sshd_is_given_no_setting_that_would_stop_it(described):
    plan = planned(described, stock(described, node02={"ssh_version": (9, 2)}))
    assert "PerSourcePenaltyExemptList 192.168.77.10," in text_of(plan["node01", "ssh"])
    assert "PerSource" not in text_of(plan["node02", "ssh"])


def test_passwords_go_only_to_the_head_and_onto_private_cards(described):
    found, _ = found_cluster(described, stock(described))
    rounds, password = due_rounds(found, MATERIAL, 20_000), found.seats[0].password
    holders = [
        (pi.name, task.name)
        for each in rounds
        for pi, task in each.items()
        if password in task.script + text_of(task)
    ]
    assert holders == [("head", "accounts")] and password not in "".join(changes(rounds))
    cards = print_cards(found)
    assert password in cards.read_text() and "ssh seat03@head.local" in cards.read_text()
    assert cards.stat().st_mode & 0o077 == 0


def test_a_second_run_has_nothing_to_do_even_while_a_node_is_off(described):
    surveys = after_set_up(described, stock(described))
    assert not planned(described, surveys)
    del surveys[described.nodes[1]]
    assert not planned(described, surveys)


def test_a_replaced_node_gets_the_same_key_and_the_others_learn_its_host_key(described):
    surveys = after_set_up(described, stock(described))
    hardware = replace(STOCK.hardware, host_key="ssh-ed25519 NEW")
    plan = planned(described, surveys | {described.nodes[1]: replace(STOCK, hardware=hardware)})
    others = {each for each in plan if each[0] != "node02"}
    assert others == {("head", "names"), ("head", "ssh"), ("node01", "ssh")}
    key = "/etc/munge/munge.key"
    assert plan["node02", "slurm"].files[key].content == surveys[described.head].files[key]


def test_more_learners_leave_the_earlier_cards_valid(described):
    surveys = after_set_up(described, stock(described))
    earlier = found_cluster(described, surveys)[0].seats
    seats = found_cluster(replace(described, learners=5), surveys)[0].seats
    assert seats[:3] == earlier and len({seat.uid for seat in seats}) == 5


def test_a_sites_own_slurm_and_nfs_are_left_alone_and_a_bare_node_joins_them(described):
    own = {"slurm_conf": MINIHPC, "mounts_home": True}
    head = {"slurm_conf": MINIHPC, "exports": ["/home"], "files": {"/etc/munge/munge.key": b"key"}}
    surveys = stock(described, head=head, node01=own)
    plan = planned(described, surveys)
    touched = {each for each in plan if each[1] in ("slurm", "export", "mount", "firewall")}
    assert touched == {("node02", "slurm"), ("node02", "mount")}
    assert MINIHPC in text_of(plan["node02", "slurm"])
    assert "slurm" not in plan["node01", "packages"].script
    assert "SBATCH_MEM_PER_CPU=0" in text_of(plan["head", "pilab"])
    assert not planned(described, after_set_up(described, surveys))


@pytest.mark.parametrize(
    ("difference", "message"),
    [
        ({"bits": 32}, "32-bit"),
        ({"free_bytes": 10**7}, "card is full: 10 MB"),
        ({"python": "3.9"}, "older than 3.11"),
        ({"accounts": [Account("seat02", 1001, "/home/seat02")]}, "Its user seat02"),
        ({"slurm_conf": MINIHPC, "hostname": "pixie002"}, "calls itself pixie002"),
    ],
)
def test_a_pi_that_will_not_do_is_named_and_the_other_nodes_go_on(described, difference, message):
    found, faults = found_cluster(described, stock(described, node01=difference))
    assert [pi.name for pi in found.surveys] == ["head", "node02"]
    assert message in faults[described.nodes[0]].cause
    with pytest.raises(PilabError, match=f"head: .*{message}"):
        found_cluster(described, stock(described, head=difference))


def test_the_lessons_get_this_clusters_nodes_unless_the_course_names_its_own(described, tmp_path):
    def nodes(course):
        settings = fitted_course(replace(described, course=course))["course.toml"].decode()
        return tomllib.loads(settings)["cluster"]["nodes"]

    assert nodes("") == ["node01", "node02"]
    (tmp_path / "ours").mkdir()
    for line, expected in (("qos = 'q'", ["node01", "node02"]), ("nodes = ['a']", ["a"])):
        (tmp_path / "ours/course.toml").write_text(f"lessons = [0]\n[cluster]\n{line}")
        assert nodes("ours") == expected


def test_status_names_heat_power_and_what_has_stopped(described):
    readings = Readings("Raspberry Pi 4", celsius=78, throttled=0x10001)
    survey = replace(STOCK, readings=readings, services={"chrony": "active", "munge": "active"})
    causes = [each.cause for each in problems_of(described, described.nodes[0], survey, STOCK, "")]
    assert [cause[:13] for cause in causes] == ["Under-voltage", "At 78 °C alre", "Not running: "]


@linux_only
def test_every_script_is_one_that_sh_can_read(described):
    cluster = replace(described, browser_seats=True)
    plan = planned(cluster, stock(cluster, head={"seconds_ahead": -(10**7)}))
    assert ("head", "clock") in plan and "pilab hub" in text_of(plan["head", "servers"])
    for task in plan.values():
        assert run(["sh", "-nc", task.whole_script()], timeout=30).ok, task.name


@linux_only
def test_the_survey_of_this_machine_is_understood():
    finished = run(["sh", "-c", survey_script(Pi("here", "127.0.0.1"))], timeout=120)
    survey = parse_survey(finished.stdout, time.time())
    assert survey.hardware.cores == len(os.sched_getaffinity(0)) and survey.free_bytes > 0
    assert "root" in [account.name for account in survey.accounts]


@linux_only
def test_a_task_is_done_only_while_its_work_stands(tmp_path, monkeypatch):
    import grp
    import pwd

    if (user := pwd.getpwuid(os.getuid()).pw_name) != grp.getgrgid(os.getgid()).gr_name:
        pytest.skip("This user has no group of their own.")
    monkeypatch.setattr(tasks, "STATE", tmp_path / "state")
    monkeypatch.setattr(tasks, "PlacedFile", lambda content: PlacedFile(content, owner=user))
    settings, flag = tmp_path / "settings", tmp_path / "flag"
    settings.write_text("the site's")
    files = {str(settings): PlacedFile(b"'$(ours)\n", owner=user)}
    task = Task("trial", "Try", f"test -e {flag}", files, holds=f"test -e {flag}")

    def is_done():
        return task.digest in run(["sh", "-e", tmp_path / "state/tasks/trial"], timeout=30).stdout

    script = ["sh", "-ec", f"sync() {{ :; }}\n{task.whole_script()}"]
    assert not run(script, timeout=30).ok and not is_done()
    flag.touch()
    assert run(script, timeout=30).ok and is_done()
    assert (tmp_path / f"state/before{settings}").read_text() == "the site's"
    flag.unlink()
    assert not is_done()
    flag.touch()
    settings.write_text("edited")
    assert not is_done()
