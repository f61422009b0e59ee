"""The job scripts and launch commands that we ship, on the practice cluster, faults included.

Slurm takes half a minute to notice a time limit or a lost node. So the first test sets those
faults going on a cluster of their own, and the last ones see what became of them. They are rare.
"""

import os
import re
import shlex
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from pilab.base.processes import family
from pilab.course.lessons import read_lesson
from pilab.mpi.launch import find_launcher
from tests.support.cluster import CUT_LINK, open_cluster, ordinary_user, users_workspace
from tests.support.commands import PILAB, ROOT, eventually, python

pytestmark = pytest.mark.cluster

NODES = ["node01", "node02", "node03"]
FEW, ENDLESS = "1e6", "1e13"
KILLED = r"BAD TERMINATION|exited on\ssignal 9"  # MPICH's words, and Open MPI's
LESSON = read_lesson(ROOT / "lessons/07_the_cluster.md")
MPIRUN = re.search(r"(?ms)^timeout .*?mpi_numpi.py", LESSON.text)[0]
DOOMED_ON = {
    "first node lost": ["node01", "node02"],
    "other node lost": ["node03", "node04"],
    "out of time": ["node05", "node06"],
}


@pytest.fixture(scope="module")
def home():
    with users_workspace() as workspace:
        yield workspace


@pytest.fixture(scope="module")
def shared(home):
    with open_cluster(cwd=home, user=ordinary_user()) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared):
    """So that one test's failure does not leave its job in the next one's way."""
    yield shared
    shared.run("scancel --me")
    assert eventually(lambda: not ranks_on(shared, *NODES))


@pytest.fixture(scope="module")
def doomed(home):
    """A cluster, and the number of the job that meets each fate there."""
    with open_cluster("--nodes", 6, cwd=home, user=ordinary_user()) as cluster:
        jobs = {}
        for fate, nodes in DOOMED_ON.items():
            place = f"-N2 -w {','.join(nodes)} -o work/doomed-%j.out"
            jobs[fate] = submit(cluster, f"{place} code/mpi_job.sh {ENDLESS}")
            for rank in throwing_darts(cluster, nodes):
                rank.suspend()  # all the same to Slurm, and it spares the other tests
        cluster.as_root("node01", CUT_LINK)
        cluster.as_root("node04", CUT_LINK)
        assert cluster.run(f"scontrol update JobId={jobs['out of time']} EndTime=now+2").ok
        yield cluster, jobs


def hits(darts):
    return re.search(r" \d+ hits", python("code/chunked_numpi.py", darts).stdout)[0]


def submit(cluster, words):
    finished = cluster.run(f"sbatch --parsable {words}")
    assert finished.ok, finished.stderr
    return finished.stdout.strip()


def ranks_on(cluster, *nodes):
    ranks = []
    for process in (each for node in nodes for each in family(cluster.pids[node])):
        with suppress(psutil.Error):
            if process.name().startswith("python"):
                ranks.append(process)
    return ranks


def throwing_darts(cluster, nodes=NODES):
    """A rank from each node, once all have used more CPU time than starting up takes."""

    def busy():
        time.sleep(0.1)
        ranks = ranks_on(cluster, *nodes)
        return sum(rank.cpu_times().user > 0.6 for rank in ranks) == len(nodes) and ranks

    assert (ranks := eventually(busy, 120))
    return ranks


def ending(cluster, job):
    """The job's last state, and its output."""

    def ended():
        time.sleep(0.1)
        shown = cluster.run(f"scontrol show job {job}").stdout
        return not re.search("JobState=(PENDING|CONFIGURING|RUNNING|COMPLETING)", shown) and shown

    assert (shown := eventually(ended, 300))
    with open(re.search("StdOut=(.*)", shown)[1]) as output:
        return re.search(r"JobState=(\w+)", shown)[1], output.read()


@pytest.mark.rare
def test_the_job_script_reports_its_place_while_it_runs(doomed, home):
    _, jobs = doomed
    output = (home / f"work/doomed-{jobs['out of time']}.out").read_text()
    assert "has 2 ranks on node[05-06]" in output


@pytest.mark.mpi
@pytest.mark.placement
@pytest.mark.parametrize("way", ["sbatch", "mpirun", "srun"])
def test_each_way_to_start_ranks_gives_the_hits_of_the_chunked_program(cluster, way):
    if way == "sbatch":
        state, output = ending(cluster, submit(cluster, f"code/mpi_job.sh {FEW}"))
        assert state == "COMPLETED" and "3 ranks on node[01-03]" in output, output
    else:
        plugin = "pmi2" if find_launcher().family == "mpich" else "pmix"
        srun = f"srun -N3 --mpi={plugin} python code/mpi_numpi.py"
        finished = cluster.run(f"{MPIRUN if way == 'mpirun' else srun} {FEW}")
        assert finished.ok, finished.stderr
        output = finished.stdout
    assert output.count(hits(FEW)) == 1


@pytest.mark.mpi
def test_messages_cross_the_network_from_head_as_from_any_node(cluster):
    def received(node):
        return int(cluster.as_root(node, "cat /sys/class/net/eth0/statistics/rx_bytes"))

    before = {node: received(node) for node in ("node01", "node02")}
    program = "from mpi4py import MPI; MPI.COMM_WORLD.Bcast(bytearray(5_000_000))"
    finished = cluster.run(
        f'mpirun -n 3 --host head,node01,node02 "$(which python)" -c "{program}"'
    )
    assert finished.ok, finished.stderr
    assert all(received(node) - count > 5e6 for node, count in before.items())


def test_slurm_agrees_with_the_checks_of_the_job_script_exercise(cluster):
    expected = hits(150_000_000)
    for answer in ("job_script.sh", "right/short_options.sh"):
        job = submit(cluster, shlex.quote(str(ROOT / "solutions/17_job_script" / answer)))
        state, output = ending(cluster, job)
        assert state == "COMPLETED" and output.count(expected) == 1, output
        shown = cluster.run(f"scontrol show job {job}").stdout
        assert "NumNodes=3 NumCPUs=6 NumTasks=6" in shown
        assert re.search(r"TimeLimit=00:0[1-5]:00", shown)


def test_more_memory_is_asked_for_as_troubleshooting_advises(cluster):
    page = (ROOT / "docs/troubleshooting.md").read_text()
    advised = re.search(r"`(sbatch --mem\S+) ", page)[1]
    assert cluster.run(f"{advised} --test-only code/mpi_job.sh").ok
    refusal = cluster.run("sbatch --mem=200M code/mpi_job.sh").stderr
    assert refusal.partition("fatal: ")[2].strip(".\n") in page and "exclusive" in refusal


def test_the_scaling_job_measures_up_to_twelve_ranks(cluster, home):
    (quick := home / "work/quick").mkdir()
    (quick / "pilab").write_text(
        f'#!/bin/sh\nshift; exec {shlex.join(PILAB)} scale --repeats 1 "$@"'
    )
    (quick / "pilab").chmod(0o755)
    job = submit(cluster, f'--export=ALL,PATH="{quick}:$PATH" code/lesson08/scale_job.sh {FEW}')
    state, output = ending(cluster, job)
    assert state == "COMPLETED", output
    table = (home / f"work/scaling-{job}.csv").read_text()
    assert {line.split(",")[0] for line in table.splitlines()} >= {"1", "2", "4", "8", "12"}


@pytest.mark.mpi
def test_a_killed_rank_ends_the_job_with_a_message(cluster):
    job = submit(cluster, f"code/mpi_job.sh {ENDLESS}")
    throwing_darts(cluster)[1].kill()
    state, output = ending(cluster, job)
    assert state == "FAILED" and re.search(KILLED, output)
    assert re.search(f"Job {job} ended with status [1-9]", output)
    assert not ranks_on(cluster, *NODES)


@pytest.mark.mpi
def test_a_killed_rank_ends_mpirun_with_a_message(cluster):
    with ThreadPoolExecutor() as pool:
        launched = pool.submit(cluster.run, f"{MPIRUN} {ENDLESS}")
        throwing_darts(cluster, NODES[:2])[1].kill()
    finished = launched.result()
    assert not finished.ok and "timeout: sending" not in finished.stderr
    assert re.search(KILLED, finished.stdout + finished.stderr)
    assert eventually(lambda: not ranks_on(cluster, *NODES))


@pytest.mark.rare
@pytest.mark.mpi
def test_a_cut_link_ends_mpirun_with_a_message(home):
    with open_cluster(cwd=home, user=ordinary_user()) as cluster, ThreadPoolExecutor() as pool:
        launched = pool.submit(cluster.run, f"{MPIRUN} {ENDLESS}")
        throwing_darts(cluster, NODES[:2])[1].suspend()
        cluster.as_root("node02", CUT_LINK)
        # `timeout` takes SIGALRM to mean that its time is up, which saves two minutes here.
        ours = os.readlink(f"/proc/{cluster.pids['head']}/ns/pid")
        for process in family(os.getpid()):
            with suppress(psutil.Error, OSError):
                is_ours = os.readlink(f"/proc/{process.pid}/ns/pid") == ours
                if is_ours and process.name() == "timeout":
                    process.send_signal(signal.SIGALRM)
        finished = launched.result()
        assert not finished.ok and not finished.timed_out
        assert "timeout: sending signal TERM" in finished.stderr
        assert eventually(lambda: not ranks_on(cluster, "node01", "node03"))


@pytest.mark.rare
def test_thirty_jobs_get_through_three_nodes_under_the_guides_limits(home):
    guide = (ROOT / "docs/lesson-notes.md").read_text()
    limits = " ".join(re.findall(r"\b(?:DefMemPerCPU|DefaultTime|MaxTime)=\d+", guide))
    # Four jobs fill the nodes, and run MPI side by side. The rest only try the queue.
    (idle := home / "work/idle").mkdir()
    (idle / "mpirun").symlink_to("/bin/true")
    job = "sbatch -o work/class-%j.out code/mpi_job.sh 3e5"
    with open_cluster(cwd=home, user=ordinary_user()) as cluster:
        cluster.as_root("head", f"scontrol update PartitionName=pi {limits}")
        assert "time limit" in cluster.run("sbatch --time=11 code/mpi_job.sh").stderr
        cluster.run(
            f"""for _ in $(seq 4); do {job}; done
            for _ in $(seq 26); do PATH="$PWD/work/idle:$PATH" {job}; done
            while [ -n "$(squeue -h)" ]; do sleep 0.2; done"""
        )
    outputs = "".join(path.read_text() for path in home.glob("work/class-*.out"))
    assert (outputs.count("ended with status 0"), outputs.count("pi is")) == (30, 4)


@pytest.mark.rare
@pytest.mark.parametrize(
    ("fate", "state", "words", "cleared"),
    [
        ("out of time", "TIMEOUT", "DUE TO TIME LIMIT", ["node05", "node06"]),
        ("other node lost", "NODE_FAIL", "DUE TO NODE FAILURE", ["node03"]),
        # The node that runs the script cannot be told that its job is over.
        ("first node lost", "NODE_FAIL", "has 2 ranks", ["node02"]),
    ],
)
def test_a_job_that_slurm_ends_says_why(doomed, fate, state, words, cleared):
    cluster, jobs = doomed
    last_state, output = ending(cluster, jobs[fate])
    assert last_state == state and words in output
    assert eventually(lambda: not ranks_on(cluster, *cleared))
