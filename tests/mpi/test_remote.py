"""Launching across real hosts, by ssh and by Slurm."""

import re
import shlex
import sys
from collections import Counter

import pytest

from tests.support.cluster import ASK_FOR_PASSWORD, CUT_LINK, on_cluster, open_cluster

pytestmark = pytest.mark.cluster

LAUNCH = """
import sys
from pilab.base.errors import PilabError
from pilab.mpi.hosts import chosen_hosts
from pilab.mpi.jobs import run_ranks
from pilab.mpi.launch import launch_command
from pilab.mpi.remote import require_reachable

hosts = chosen_hosts(sys.argv[2] or None, None)
try:
    require_reachable(hosts)
except PilabError as error:
    sys.exit(str(error))
rank = '''import os, sys
from mpi4py import MPI
said = MPI.COMM_WORLD.gather([MPI.Get_processor_name(), sys.prefix, os.getcwd(), sys.argv[1]])
for each in said or []:
    print(*each, sep="|")
if os.path.exists("die"):
    os.kill(os.getpid(), 9)'''
command = launch_command(["python", "-c", rank, "$HOME 'a b'"], int(sys.argv[1]), hosts)
finished = run_ranks(command, hosts, timeout=120)
print(finished.stdout, end="")
sys.exit(None if finished.ok else finished.stderr)
"""


def launch(ranks, hosts=""):
    return shlex.join([sys.executable, "-c", LAUNCH, str(ranks), hosts])


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("remote") / "my folder").mkdir()
    with open_cluster(cwd=folder) as cluster:
        yield cluster


@pytest.mark.mpi
@pytest.mark.placement
@pytest.mark.parametrize(
    ("script", "placed"),
    [
        (launch(4, "node03,node01,node02"), {"node03": 2, "node01": 1, "node02": 1}),
        (launch(3, "head,node02 slots=2"), {"head": 1, "node02": 2}),
        (launch(2, "localhost,node02"), {"head": 1, "node02": 1}),
        ("salloc -N3 -n3 " + launch(3), {"node01": 1, "node02": 1, "node03": 1}),
        ("salloc -N3 -n6 " + launch(2, "node02,node03"), {"node02": 1, "node03": 1}),
        (
            "salloc -N2 -n8 srun -N1 -n1 -c4 " + launch(2, "node01,node02"),
            {"node01": 1, "node02": 1},
        ),
    ],
    ids=["bare names", "slots", "localhost", "slurm", "part of a slurm job", "in a step"],
)
def test_remote_ranks_get_their_host_the_venv_the_folder_and_the_arguments(cluster, script, placed):
    finished = cluster.run(script)
    assert finished.ok, finished.stderr
    rows = [line.split("|") for line in finished.stdout.splitlines()]
    assert Counter(row[0] for row in rows) == placed
    assert {tuple(row[1:]) for row in rows} == {(sys.prefix, str(cluster.cwd), "$HOME 'a b'")}


@pytest.mark.mpi
@pytest.mark.parametrize("job", ["", "salloc -N2 --ntasks-per-node=2"], ids=["ssh", "slurm"])
def test_ranks_that_die_leave_no_shared_memory_on_their_nodes(cluster, job):
    script = f"mkdir -p dying; cd dying; touch die; {job} {launch(4, 'node01:2,node02:2')}"
    finished = cluster.run(script)
    assert re.search(r"BAD TERMINATION|signal\s9", finished.stdout + finished.stderr)
    assert [cluster.as_root(node, "ls /dev/shm") for node in ("node01", "node02")] == ["", ""]


def test_hosts_that_cannot_be_entered_are_named_before_any_launch():
    faults = {"node02": CUT_LINK, "node03": ASK_FOR_PASSWORD}
    finished = on_cluster(launch(3, "node[01-03]"), faults=faults)
    assert finished.returncode == 1
    assert "node01" not in finished.stderr
    assert "node02: It is down" in finished.stderr
    assert "node03: It asks for a password" in finished.stderr
