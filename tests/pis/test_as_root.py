"""The engine over real ssh and sudo, and the making of homes. Each has its own namespaces."""

import json
import os
import pwd
import sys
import tempfile
from pathlib import Path

import pytest

from pilab.base.processes import run
from pilab.classroom.hub.seats import more_seats, store_seats
from pilab.pis.access import public_key
from tests.support.commands import require

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.geteuid() != 0, reason="It needs root.")]

# One sshd answers for the head and node01. Nothing has node02's address, as if it were off.
TWO_HOSTS = """
ip link set lo up
for number in 10 11; do ip address add 192.168.77.$number/32 dev lo; done
for folder in /run /home /var/lib /etc/sudoers.d; do mount -t tmpfs -o mode=755 none $folder; done
mkdir /run/sshd
mkdir /home/admin
for list in passwd shadow hosts; do cp /etc/$list /run; mount --bind /run/$list /etc/$list; done
echo 'admin:x:20999:65534::/home/admin:/bin/sh' >> /etc/passwd
echo "admin:$(openssl passwd -6 tart):20000::::::" >> /etc/shadow
echo "127.0.0.1 $(uname -n)" >> /etc/hosts
chown admin /home/admin
echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin
install -m 644 id_ed25519.pub /run/trusted
/usr/sbin/sshd -f /dev/null -h "$PWD/id_ed25519" -o AuthorizedKeysFile=/run/trusted \\
    -o 'Subsystem sftp internal-sftp'
"$@"
"""
ROUNDS = """
import json, pathlib, sys, tarfile
from pilab.pis.connection import connected, survey_all
from pilab.pis.description import read_description
from pilab.pis.tasks import Task

cluster = read_description(pathlib.Path(sys.argv[1]))
head, node, _ = cluster.pis
with tarfile.open("files.tar", "w") as archive:
    archive.add(sys.argv[1], "parcel")
full = Task("one", "Fill", "echo 'cp: No space left on device' >&2; false; echo went on")
sent = Task("two", "Send", "grep -q learners parcel", upload=print)
rounds, steps = [{node: full}, {head: sent, node: Task("three", "Never")}], []
with connected(cluster, lambda: sys.argv[2]) as engine:
    engine.carry_out(rounds, {"two": pathlib.Path("files.tar")}, steps.append)
    tasks = [survey.tasks for survey in survey_all(engine).values()]
    faults = {pi.name: fault.cause for pi, fault in engine.faults.items()}
print(json.dumps([faults, [step.text for step in steps], tasks, sent.digest]))
"""
CUT_OFF = """
import json, pathlib, sys
from pilab.pis import engine as engine_module
from pilab.pis.connection import connected
from pilab.pis.description import read_description
from pilab.pis.tasks import Task

engine_module.SILENT_SECONDS = 3
cluster = read_description(pathlib.Path(sys.argv[1]))
head, node, _ = cluster.pis
cut = Task("one", "Cut", "ip address delete 192.168.77.11/32 dev lo")
steps = []
with connected(cluster, lambda: sys.argv[2]) as engine:
    engine.carry_out([{node: cut}, {head: Task("two", "Go on")}], {}, steps.append)
    faults = {pi.name: str(fault) for pi, fault in engine.faults.items()}
print(json.dumps([faults, [step.text for step in steps]]))
"""


def on_two_hosts(described, program):
    require("sshd", "sudo", "unshare", "ip", "openssl")
    public_key(described)
    alone = ["unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
    command = ["sh", "-ec", TWO_HOSTS, "sh", sys.executable, "-c", program, described.file, "tart"]
    finished = run([*alone, *command], cwd=described.file.parent, timeout=300)
    assert finished.ok, finished.stderr
    return json.loads(finished.stdout)


def test_a_node_that_loses_its_cable_in_mid_task_is_not_waited_for(described):
    faults, steps = on_two_hosts(described, CUT_OFF)
    assert set(faults) == {"node01", "node02"} and "its cable" in faults["node01"]
    assert steps == ["Cut (node01)", "Go on (head)"]


def test_a_node_that_is_off_or_fails_is_named_and_the_others_go_on(described):
    faults, steps, tasks, digest = on_two_hosts(described, ROUNDS)
    assert faults == {"node01": "Its card is full.", "node02": "It is off, or does not answer ssh."}
    assert steps == ["Fill (node01)", "Send (head)"]
    assert tasks == [{"one": "", "two": digest}]


ENROL = """
import pathlib, sys
from pilab.classroom.hub.plan import HubPlan
from pilab.classroom.hub.seats import stored_seats
from pilab.course.named_courses import course_folder
from pilab.pis.enrol import enrol

folder = pathlib.Path(sys.argv[1])
plan = HubPlan(folder, stored_seats(folder), f"{folder}/class", 0, course_folder("half-day"))
assert not enrol(plan)
"""


def test_each_home_is_private_and_in_the_class_and_a_second_run_keeps_its_work():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)
        (folder / "class").mkdir()
        (folder / "class").chmod(0o1777)
        seats = more_seats([], 2, "seat", folder, {user.pw_uid for user in pwd.getpwall()})
        store_seats(folder, seats)
        users = "".join(f"{seat.user}:x:{seat.uid}:{seat.uid}::{seat.home}:\n" for seat in seats)
        (folder / "passwd").write_text(users)
        with_users = 'mount --bind "$0/passwd" /etc/passwd && exec "$@" "$0"'
        command = [
            "unshare",
            "--mount",
            "sh",
            "-c",
            with_users,
            folder,
            sys.executable,
            "-c",
            ENROL,
        ]
        assert (first := run(command, timeout=300)).ok, first.stderr
        home = Path(seats[1].home)
        (page := home / "pilab/lessons/index.md").write_text("My notes")
        assert (second := run(command, timeout=300)).ok, second.stderr
        assert page.read_text() == "My notes" and len(list(folder.glob("class/*.json"))) == 2
        assert home.stat().st_mode & 0o777 == 0o700
        assert {path.lstat().st_uid for path in home.rglob("*")} == {seats[1].uid}
        keys = [
            (home / ".ssh" / name).read_text() for name in ("authorized_keys", "id_ed25519.pub")
        ]
        assert keys[0] == keys[1] and "activate" in (home / ".bashrc").read_text()
