"""Real ranks, whose waits, calls and bytes are known by construction."""

import json
import re

import pytest

from pilab.base.errors import PilabError
from pilab.mpi.launch import Launcher, find_launcher
from tests.support.profiles import BOTH_WAYS, PROGRAMS, by_line, on_a_quiet_machine, profiled

pytestmark = [pytest.mark.mpi, pytest.mark.slow]
START = "import time\nfrom mpi4py import MPI\ncomm = MPI.COMM_WORLD\ncomm.Barrier()\n"
SOURCE = (PROGRAMS / "many_waits.py").read_text()
STYLES = re.findall(r"^def (\w+_\w+)\(", SOURCE, re.MULTILINE)


@pytest.fixture(autouse=True)
def programs_can_wait_for_the_profiler(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PROGRAMS))


@pytest.mark.interpreter
@pytest.mark.parametrize("trace", BOTH_WAYS)
def test_every_style_of_waiting_is_timed_and_counted(tmp_path, trace):
    summary = profiled(tmp_path, "many_waits.py", "truth.json", ranks=2, trace=trace)
    assert summary.end.failure == ""
    truth, waiter = json.loads((tmp_path / "truth.json").read_text()), summary.ranks[0]
    assert list(truth) == STYLES
    for style, seconds in truth.items():
        own = [each for each in waiter.traffic if each.call.code_line.function.startswith(style)]
        assert 0 < sum(each.seconds for each in own) <= seconds, style
    stated = {
        number: tuple(map(int, found.groups()))
        for number, text in enumerate(SOURCE.splitlines(), 1)
        if (found := re.search(r"# (\d+) (\d+)$", text))
    }
    rows = by_line(summary.all_mpi_rows)
    assert {number: (rows[number].calls, rows[number].size) for number in stated} == stated
    calls = {each.stack[0].function for each in waiter.samples if each.activity == "mpi"}
    assert "Barrier" in calls and calls <= {each.call.name for each in waiter.traffic}
    assert summary.working[1] > 0.03 * len(STYLES)


def test_the_uneven_line_is_named_even_outside_the_marked_function(tmp_path):
    source = f"""{START}@profile
def even():
    time.sleep(0.1)
even(); import watched
comm.rank and (watched.until_rank_0_waits_at(10), watched.rest(0.5))
comm.Barrier()"""
    summary = profiled(tmp_path, source, ranks=2)
    uneven, longest, cause = on_a_quiet_machine(summary).verdict()
    assert summary.waiting[0] > 0.5
    assert uneven.startswith("Uneven: rank 1") and longest.endswith("at line 10 of job.py.")
    assert re.match("Rank 0 waited for rank 1 .* line 9 of job.py meanwhile", cause)


def test_a_manager_that_waits_for_futures_is_in_mpi(tmp_path):
    source = """\
        import watched
        from mpi4py.futures import MPICommExecutor
        with MPICommExecutor() as pool:
            if pool:
                pool.submit(watched.until_rank_0_waits_at, 5).result()
    """
    summary = profiled(tmp_path, source, ranks=2)
    assert summary.end.failure == ""
    assert 5 in {span.code_line.line for span in summary.ranks[0].waits}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            "comm.bcast(0) if comm.rank else comm.reduce(1)",
            "root 0, but rank 1 is in bcast",
        ),
        (
            "comm.rank or comm.ssend(1, dest=0)",
            "rank 0 waits in ssend for itself. A rank cannot be at both",
        ),
        ("comm.recv(source=1 - comm.rank)", "Deadlock: rank 0 waits in recv for rank 1, and"),
        (
            "c = comm.Split(0, -comm.rank)\n"
            "c.send(0, 1, tag=7) if comm.rank else c.irecv(source=0, tag=8).wait()",
            "rank 0 waits for tag 8, but rank 1 sent it a message at line 6 of job.py with tag 7",
        ),
        (
            "r = comm.rank or comm.Ibarrier()\n"
            "while not comm.rank and not r.Test(): time.sleep(0.01)",
            "rank 0 is in Ibarrier, but rank 1 reached the end without calling it",
        ),
    ],
)
def test_a_stuck_job_is_ended_and_explained(tmp_path, body, said, monkeypatch):
    monkeypatch.setattr("pilab.measure.profile.supervise.MOST_START_SECONDS", 100)
    summary = profiled(tmp_path, START + body, ranks=2, timeout=2)
    assert summary.end.stopped_by == "timeout"
    assert said in summary.verdict()[-1]
    assert summary.verdict()[0].startswith("Rank 0: in ") and summary.waiting[0] > 0


def test_a_launcher_of_another_mpi_is_an_error(tmp_path, monkeypatch):
    """A launcher that starts the ranks apart does what MPICH's does to Open MPI's library."""
    launcher = tmp_path / "mpirun"
    launcher.write_text('#!/bin/sh\nshift 2\n"$@"\nPMI_RANK=1 "$@"\n')
    launcher.chmod(0o755)
    family = find_launcher().family
    monkeypatch.setattr(
        "pilab.measure.profile.supervise.find_launcher",
        lambda python: Launcher(str(launcher), family),
    )
    with pytest.raises(PilabError, match=r"one of 1 in COMM_WORLD, not of 2: .* wrong mpirun"):
        profiled(tmp_path, START, ranks=2)
    assert not list(tmp_path.glob("profiles/*"))
