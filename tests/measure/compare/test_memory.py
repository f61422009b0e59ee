"""Programs that hold 120 MB, shared out in different ways. Each waits until it has been seen."""

import shlex
import sys
from types import SimpleNamespace

import pytest

from pilab.base.units import MEGABYTE as MB
from pilab.measure.compare import tree
from pilab.measure.compare.memory import warm_up
from pilab.measure.compare.runs import TimedCommand
from pilab.mpi.launch import launch_command

HOLD = """import os, sys, time

def until_seen():
    # The second sample from now began while this process held its memory.
    wanted = os.path.getsize("samples") + 2
    while os.path.getsize("samples") < wanted:
        time.sleep(0.01)

def hold(megabytes, wait_for_all=lambda: None):
    block = b"x" * (megabytes * 10**6)
    wait_for_all()
    until_seen()
    wait_for_all()
"""
POOL = """import multiprocessing, sys
from hold import hold

if __name__ == "__main__":
    inherited = b"x" * (int(sys.argv[2]) * 10**6)
    context = multiprocessing.get_context(sys.argv[1])
    arguments = (int(sys.argv[3]), context.Barrier(3).wait)
    children = [context.Process(target=hold, args=arguments) for _ in range(3)]
    [child.start() for child in children], [child.join() for child in children]
"""
RANK = "from mpi4py import MPI; from hold import hold; hold({}, MPI.COMM_WORLD.Barrier)"
PYTHON = f"{sys.executable} -S"


@pytest.fixture(autouse=True)
def samples_are_counted_in_a_file(tmp_path, monkeypatch):
    def sample(processes):
        held = tree.held_bytes(processes)
        with open("samples", "a") as samples:
            samples.write(".")
        return held

    monkeypatch.chdir(tmp_path)
    for name, text in {"hold.py": HOLD, "pool.py": POOL, "samples": ""}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr("pilab.measure.compare.runs.held_bytes", sample)
    monkeypatch.setattr("pilab.measure.compare.memory.WATCHED_RUNS", 1)


@pytest.mark.interpreter
@pytest.mark.parametrize("how", ["fork 0 40", "spawn 0 40", "forkserver 0 40", "fork 90 10"])
def test_workers_are_added_up_and_what_they_share_counts_once(how):
    assert 120 * MB < warm_up(TimedCommand("A", f"{PYTHON} pool.py {how}")) < 200 * MB


def test_workers_are_added_up_where_the_system_keeps_their_shares_secret(monkeypatch):
    monkeypatch.setattr(tree, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.delattr("psutil.Process.memory_full_info")
    assert warm_up(TimedCommand("A", f"{PYTHON} pool.py fork 0 40")) > 120 * MB


def test_the_kernels_counts_cover_workers_that_the_command_never_waited_for():
    run = TimedCommand("A", f"{PYTHON} pool.py forkserver 0 40").run(memory=[])
    assert run.peak_bytes > 40 * MB


def test_programs_that_run_one_after_another_are_not_added_up():
    one = f"{PYTHON} -c 'from hold import hold; hold(60)'"
    assert warm_up(TimedCommand("A", f"{one}; {one}")) < 80 * MB


@pytest.mark.mpi
@pytest.mark.slow
def test_ranks_are_added_up():
    def held(megabytes):
        words = launch_command([sys.executable, "-c", RANK.format(megabytes)], 2)
        return warm_up(TimedCommand("A", shlex.join(words)))

    assert held(80) - held(20) == pytest.approx(120 * MB, rel=0.15)
