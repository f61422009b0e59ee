"""`strictly`, on programs that break one rule each or none."""

import numpy as np
import pytest

from pilab.checks import strictly
from pilab.checks.learner import Learner

pytestmark = [pytest.mark.mpi, pytest.mark.slow]
PROGRAMS = """
import numpy as np
from mpi4py import MPI
from mpi4py.MPI import Request

wait_for_all = Request.Waitall

def start(comm):
    outgoing, incoming, other = np.full(2, comm.rank + 1.0), np.zeros(2), 1 - comm.rank
    requests = [comm.Irecv([incoming, MPI.DOUBLE], other), comm.Isend(buf=outgoing, dest=other)]
    return outgoing, incoming, requests

def tidy(comm):
    outgoing, incoming, requests = start(comm.Dup())
    comm.Irecv(incoming, MPI.PROC_NULL)
    while not Request.Testall(requests):
        pass
    return incoming[0]

def waits_through_an_alias(comm):
    outgoing, incoming, requests = start(comm)
    wait_for_all(requests)
    return incoming[0]

def reads_early(comm):
    outgoing, incoming, requests = start(MPI.COMM_WORLD)
    comm.Barrier()
    seen = incoming[0]
    MPI.Request.Waitall(requests)
    return seen

def changes_both(comm):
    outgoing, incoming, requests = start(comm)
    outgoing[1] = incoming[1] = 7
    for request in requests:
        request.Wait()
    return incoming[1]

def forgets_the_send(comm):
    start(comm)[2][0].Wait()

def small_send_finishes_alone(comm):
    request = comm.Isend(np.zeros(1), 1 - comm.rank)
    finished = any(request.Test() for _ in range(100))
    comm.Barrier()
    comm.Recv(np.zeros(1), 1 - comm.rank)
    request.Wait()
    return finished
"""


@pytest.fixture(scope="module")
def run_of(tmp_path_factory):
    def probe(module, comm, name):
        return strictly(module, comm, getattr(module, name))

    path = tmp_path_factory.mktemp("buffers") / "programs.py"
    path.write_text(PROGRAMS)
    learner = Learner(path)
    yield lambda name: learner.probe_on_ranks(2, name, probe, name, seconds=20).value[0]
    learner.close()


def test_a_tidy_program_breaks_no_rule(run_of):
    run = run_of("tidy")
    assert (run.value, run.broken_rules) == (2, [])
    assert [call.name for call in run.calls[:4]] == ["Irecv", "Isend", "Irecv", "Testall"]


def test_a_wait_counts_under_any_name(run_of):
    run = run_of("waits_through_an_alias")
    assert (run.value, run.broken_rules) == (2, [])


def test_a_buffer_holds_nan_until_its_wait(run_of):
    assert np.isnan(run_of("reads_early").value)


def test_a_change_before_the_wait_is_seen_on_both_sides(run_of):
    sent, received = run_of("changes_both").broken_rules
    assert "Irecv was changed" in received and "Isend was changed" in sent


def test_a_request_must_be_waited_for(run_of):
    (rule,) = run_of("forgets_the_send").broken_rules
    assert "Isend was never waited for" in rule


def test_no_send_is_eager(run_of):
    assert run_of("small_send_finishes_alone").value is False


def test_a_failed_call_shows_its_finding(tmp_path):
    path = tmp_path / "answer.py"
    path.write_text(
        "def loses(comm):\n    comm.rank or comm.send(1, 1, tag=5)\n"
        "def hangs(comm):\n    comm.recv(source=1 - comm.rank, tag=0)\n"
    )
    learner = Learner(path)
    learner.call_on_ranks(2, "loses", seconds=20)
    assert "message never received, at line 2" in learner.explained("It is wrong.")
    with pytest.raises(pytest.fail.Exception) as failure:
        learner.call_on_ranks(2, "hangs", seconds=2)
    assert "deadlock, at line 4. Rank 0 waits in recv" in " ".join(str(failure.value).split())
    learner.close()
