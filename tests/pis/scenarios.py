"""What `make test-pis` shows, on a head and two nodes of emulated 64-bit ARM. It needs root.

Each scenario can run alone: make test-pis ARGS='-k cold_start'. With PIS_RESUME=1 it starts from
the disks that the last run kept after its first set-up.
"""

import json
import os
import re
import shlex
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pilab.base.processes import run
from pilab.classroom.hub.seats import SEATS_FORMAT
from pilab.pis.places import HUB_PORT, REPORTS, SEATS, SHARED, STATE
from pilab.pis.upkeep import KEPT_HOMES
from tests.pis import image, in_a_seat
from tests.pis.guests import (
    FILE,
    HEAD_ON_WIFI,
    INSIDE,
    NOW,
    SPACE,
    Guests,
    as_learner,
    as_root,
    laptop_on_wifi,
    must,
    new_card,
    pis,
    pis_command,
    ssh,
    switch,
    until,
)
from tests.support.commands import ROOT

ALL = ("head", "node01", "node02")
READY = "Ready for the workshop"
SLOWLY = "export SBATCH_TIMELIMIT=30"  # The scripts' own limits are meant for real processors.
BLOCK = re.compile(r"(?:<!-- ([^\n]*) -->\n)?```bash\n(.*?)```", re.DOTALL)


@pytest.fixture(scope="session")
def guests():
    image.build()
    if not os.environ.get("PIS_RESUME"):
        shutil.rmtree(image.KEPT / "set-up", ignore_errors=True)
    with switch():
        guests = Guests()
        try:
            yield guests
        finally:
            guests.unplug()


@pytest.fixture
def prepared(guests):
    if not (image.KEPT / "set-up").exists():
        test_a_first_set_up_that_is_killed_half_way_goes_on(guests)


@pytest.fixture
def cluster(guests, prepared):
    """A cluster that is set up and running. Scenarios share it, and leave it in working order."""
    if set(guests.on) != set(ALL):
        guests.go_back("set-up")
        switch_on(guests)
        assert READY in pis("setup", "--yes")
    return guests


def switch_on(guests):
    for name in ALL:
        guests.start(name)
    guests.wait_for_ssh(*ALL)


def switch_off(guests):
    assert "Shutting down: head, node01, node02." in pis("off", "--yes")
    guests.wait_until_off()


def seats():
    return SEATS_FORMAT.from_fields(json.loads(as_root("head", f"cat {SEATS}")), SEATS).seats


def test_a_first_set_up_that_is_killed_half_way_goes_on(guests):
    guests.go_back()
    pis("new", "--nodes", "2", "--learners", "30")
    FILE.write_text(FILE.read_text().replace("~/.ssh/", "").replace("head.local", "192.168.77.10"))
    for name in ALL:
        new_card(name)
    switch_on(guests)
    assert "did not take the password" in pis("setup", "--yes", password="wrong", status=1)
    assert "Set up munge and Slurm (head, node01, node02)" in pis("setup", "--dry-run")
    as_root("head", f"test ! -e {STATE}")
    with pis_command("setup", "--yes") as (process, log):
        unpacking = "grep -q 'install .*munge' /var/log/dpkg.log"
        until(lambda: process.poll() is not None or ssh("node01", unpacking).returncode == 0)
        assert process.poll() is None, log.read_text()
        process.kill()
    assert READY in pis("setup", "--yes")
    assert (NOW / "cluster-private/cards.html").read_text().count("ssh seat") == 30
    switch_off(guests)
    shutil.rmtree(image.KEPT / "set-up", ignore_errors=True)
    guests.keep("set-up")


def test_a_cold_start_with_the_nodes_first_and_their_clocks_a_year_out(guests, prepared):
    guests.go_back("set-up")
    for name in ALL[1:]:
        guests.start(name)
    guests.wait_for_ssh(*ALL[1:])
    # This follows the boot, at which fake-hwclock would undo a wrong hardware clock.
    as_root("node01", "date -s '1 year'")
    as_root("node02", "date -s '1 year ago'")
    guests.start("head")
    guests.wait_for_ssh("head")
    until(lambda: ssh("head", "sinfo -h -t idle -o %D,%t").stdout.strip() == "2,idle")
    asking = "srun --nodes=2 sh -c 'test -e lessons/index.md && date +%s' && date +%s"
    *nodes, head = map(int, as_learner(seats()[0], asking).split())
    assert [abs(node - head) < 120 for node in nodes] == [True, True]
    until(lambda: ssh("head", "curl -fs http://127.0.0.1:8000/class").returncode == 0)
    assert len(re.findall(r" up +idle", pis("status"))) == 2
    assert READY in pis("setup", "--yes")  # The head's clock stood still while it was off.
    assert abs(int(ssh("head", "date +%s").stdout) - time.time()) < 240


def test_a_second_run_changes_nothing(cluster):
    listing = (
        f"find /etc {STATE} /var/lib/pilab-hub -type f -printf '%p %T@\\n' 2>&1 | sort; "
        "systemctl show -p ActiveEnterTimestampMonotonic chrony munge slurmd slurmctld pilab-class"
    )
    before = [as_root(name, listing) for name in ("head", "node01")]
    said = pis("setup")
    assert "Nothing needs to change." in said and READY in said
    assert [as_root(name, listing) for name in ("head", "node01")] == before


def test_a_learner_types_lesson_07(cluster):
    seat, said = seats()[0], ""
    blocks = BLOCK.findall(as_root("head", f"cat {seat.home}/pilab/lessons/07_*.md"))
    for mark, commands in blocks:
        if not mark.startswith(("not run", "excerpt")):
            commands = commands.replace("1e8", "1e6").replace(" 120 ", " 1200 ")
            ending = "[ $? != 0 ]" if mark == "fails" else "[ $? = 0 ]"
            said += as_learner(seat, f"{SLOWLY}; (set -eo pipefail\n{commands}); {ending}")
    assert "work/seeds-4.out" in said and "has 2 ranks on node[01-02]" in said
    assert len(re.findall(r"\[mpi version\] pi is 3\.1", said)) >= 2


def test_a_learner_checks_profiles_and_restarts_over_nfs(cluster):
    seat = seats()[1]
    answer = shlex.quote((ROOT / "solutions/01_count_hits/count_hits.py").read_text())
    solve = f"echo {answer} > exercises/01_count_hits/count_hits.py"
    as_learner(seat, f"{solve} && srun --mem=0 pilab check 1")
    profiled = as_learner(seat, "pilab profile -n 2 --hosts node01,node02 code/mpi_numpi.py 1e6")
    assert "node01" in profiled and "node02" in profiled
    heat = 'mpirun -n 2 --host node01,node02 "$(which python)" code/mpi_heat.py 64'
    as_learner(seat, f"{heat} 20 --checkpoint work/plate")
    resumed = as_learner(seat, f"{heat} 40 --checkpoint work/plate")
    serial = as_learner(seat, "python code/serial_heat.py 64 40")
    assert "resuming from step 20" in resumed
    assert re.search(r"checksum \w+", serial)[0] in resumed


def test_learners_and_strangers_get_only_what_is_theirs(cluster):
    one, other = seats()[:2]
    for place in (other.home, SEATS, "/etc/munge/munge.key", "/var/lib/pilab-instructor"):
        as_learner(one, f"test -r {place}", status=1)
    as_learner(one, f"ssh node01 ls {other.home}", status=2)
    as_learner(one, f"echo {one.password} | sudo -S true", status=1)
    assert not as_learner(one, f"find . {SHARED}/env -name quiz.md")
    greedy = "srun --mem=50M python -c 'bytes(range(250)) * 1_000_000'"
    assert re.search("oom|Out Of Memory", as_learner(one, greedy, status=None))
    knock = "import socket, sys; socket.create_connection((sys.argv[1], int(sys.argv[2])), 5)"
    ports = {("10", 22): True, ("10", 2049): False, ("10", 6817): False, ("11", 6818): False}
    for (number, port), is_open in ports.items():
        words = [sys.executable, "-c", knock, f"192.168.77.{number}", str(port)]
        assert run([*INSIDE, *words], timeout=60).ok == is_open


def test_thirty_learners_log_in_and_submit_together(cluster):
    everyone = seats()
    typed = "ssh node01 true && sbatch --output=work/who.out --wrap 'id -un'"
    with ThreadPoolExecutor(len(everyone)) as pool:
        list(pool.map(lambda seat: as_learner(seat, typed), everyone))
    until(lambda: not ssh("head", "squeue --noheader").stdout)
    answers = as_root("head", f"cat {SHARED}/seat*/pilab/work/who.out")
    assert answers.split() == [seat.user for seat in everyone] and len(everyone) == 30
    assert as_root("head", f"ls {REPORTS}/*.json").count("\n") == 30


def test_everyones_first_job_goes_before_anyones_second(cluster):
    eager, patient = seats()[:2]
    submit = "sbatch --begin=now+3600 --wrap true --job-name="
    as_learner(eager, f"{submit}first && {submit}second")
    as_learner(patient, f"{submit}other")
    queue = as_root("head", "squeue --noheader --sort=-p --format=%j; scancel --partition=pi")
    assert queue.split() == ["first", "other", "second"]


def test_a_node_whose_cable_was_out_comes_back_by_itself(cluster):
    def is_in_state(state):
        return ssh("head", "sinfo -h -n node02 -o %t").stdout.startswith(state)

    must("ip", "-n", SPACE, "link", "set", "tap12", "down")
    until(lambda: is_in_state("down"))
    must("ip", "-n", SPACE, "link", "set", "tap12", "up")
    until(lambda: is_in_state("idle"), seconds=240)


def test_a_node_is_lost_in_mid_job_and_replaced(cluster):
    seat = seats()[2]
    job = as_learner(seat, f"{SLOWLY}; sbatch --parsable code/mpi_job.sh 1e12").strip()
    until(lambda: ssh("node02", "pgrep -f 'python code/[m]pi_numpi'").returncode == 0)
    cluster.unplug("node02")
    until(lambda: "JobState=NODE_FAIL" in ssh("head", f"scontrol show job {job}").stdout)
    assert "node02: It is off" in pis("status", status=1)
    said = pis("setup", "--yes", status=1)
    assert "node02: It is off" in said and "Nothing needs to change." in said and READY in said
    new_card("node02")
    cluster.start("node02")
    cluster.wait_for_ssh("node02")
    assert READY in pis("setup", "--yes")
    names = as_learner(seat, "ssh node02 hostname && srun --quiet --nodes=2 hostname | sort")
    assert names.split() == ["node02", "node01", "node02"]


def test_a_new_class_starts_afresh_and_the_last_ones_work_is_kept(cluster):
    old = seats()[0]
    as_learner(old, "echo mine > work/essay.txt; sbatch --wrap 'sleep 3000'")
    assert READY in pis("new-class", "--yes")
    new = seats()[0]
    as_learner(old, "true", status=255)
    as_learner(new, "test ! -e work/essay.txt && srun true")
    assert as_root("head", f"cat {KEPT_HOMES}/{old.user}.1/pilab/work/essay.txt") == "mine\n"


def test_a_cluster_with_minihpcs_settings_keeps_them(cluster):
    """Only the packages and the Python environment stay from pilab's set-up, to save an hour."""
    script = Path(__file__).with_name("make-minihpc").read_text()
    for name in ("node01", "node02", "head"):
        as_root(name, f"set -- forget\n{script}")
    for name in ALL:
        as_root(name, f"set -- build\n{script}")
    theirs = "sha256sum /etc/slurm/* /etc/munge/munge.key /etc/fstab /etc/exports* /etc/nfs.conf*"
    theirs = f"{theirs} /etc/exports.d/* /etc/nfs.conf.d/* 2> /dev/null || true"
    before = [as_root(name, theirs) for name in ALL]
    said = pis("setup", "--yes")
    assert "own Slurm settings stay" in said and "own NFS settings stay" in said and READY in said
    assert [as_root(name, theirs) for name in ALL] == before
    job = f"{SLOWLY}; sbatch --wait --output=work/pi.out code/mpi_job.sh 1e6 && cat work/pi.out"
    assert "pi is 3.1" in as_learner(seats()[0], job)
    assert "Nothing needs to change." in pis("setup", "--dry-run")
    cluster.unplug()


def test_a_node_and_browser_seats_are_added_through_the_head(guests, prepared):
    guests.go_back("set-up")
    text = FILE.read_text().replace("browser_seats = false", "browser_seats = true")
    text = re.sub(r"(?m)^room_address = .*", f'room_address = "{HEAD_ON_WIFI}"', text)
    FILE.write_text(f'{text}node03 = "192.168.77.13"\n')
    new_card("node03")
    guests.start("node03")
    switch_on(guests)
    guests.wait_for_ssh("node03")
    seat = seats()[0]
    with laptop_on_wifi():
        assert READY in pis("setup", "--yes")
        typed = "srun --nodes=3 hostname | sort > ~/nodes.txt"
        card = [f"http://{HEAD_ON_WIFI}:{HUB_PORT}", seat.user, seat.password]
        browser = [*INSIDE, sys.executable, "-m", in_a_seat.__name__, *card, typed]
        assert (finished := run(browser, timeout=3600, cwd=ROOT)).ok, finished.stderr
    assert as_learner(seat, "cat ~/nodes.txt").split() == ["node01", "node02", "node03"]
    guests.unplug()
