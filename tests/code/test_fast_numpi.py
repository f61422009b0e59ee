"""fast_numpi.py, run as its users run it."""

import json
import re
import shutil
import signal
import sys

import pytest

from pilab.base.processes import running
from tests.support.commands import ROOT, eventually, python
from tests.support.stream import HITS, hits_printed

FAST = ROOT / "code" / "fast_numpi.py"
NUMPY = ("--kernel", "numpy")


def without(folder, *modules):
    """An environment in which importing these fails."""
    for module in modules:
        (folder / f"{module}.py").write_text("raise ImportError")
    return {"PYTHONPATH": str(folder)}


@pytest.fixture
def copy(tmp_path):
    """The program in a folder of its own, with nothing compiled."""
    pytest.importorskip("numba")
    shutil.copytree(FAST.parent, tmp_path / "code", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path / "code" / FAST.name


def test_it_reports_as_the_other_programs_do_and_adds_its_rate():
    pytest.importorskip("numba")
    finished = python(FAST, "1e7", "--threads", 3)
    assert re.fullmatch(
        r"\[fast version] pi is 3.141838 from 10000000 samples\n"
        r"\[fast version] 7854595 hits, 95% interval 3.140820 to 3.142856, \d+\.\d{3} s\n"
        r"\[fast version] \d+\.\d million samples per second "
        r"\(numba, static, ranks: 1, threads: 3\)\n",
        finished.stdout,
    )
    assert finished.stderr == ""


def test_alone_it_needs_neither_mpi_nor_numba(tmp_path):
    bare = without(tmp_path, "mpi4py", "numba")
    finished = python(FAST, "1e7", "--seed", 2**64 - 1, "--schedule", "Dynamic", env=bare)
    assert hits_printed(finished) == HITS[2**64 - 1, 10**7]
    assert "(numpy, dynamic" in finished.stdout


@pytest.mark.parametrize("ranks", [None, pytest.param(2, marks=pytest.mark.mpi)])
def test_asking_for_a_missing_numba_gets_one_message(tmp_path, ranks):
    finished = python(FAST, 10, "--kernel", "numba", ranks=ranks, env=without(tmp_path, "numba"))
    assert (finished.ok, finished.timed_out, finished.stdout) == (False, False, "")
    assert finished.stderr.count("Use --kernel numpy") == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "N, the number of samples, must be"),
        ("-1e7", "not '-1e7'"),
        ("2e15", "not '2e15'"),
        ("10 --seed -1", "The seed must be"),
        ("10 --threads 0", "threads must be a whole number from 1"),
        ("10 --kernel cuda", "invalid choice: 'cuda'"),
        ("10 --treads 2", "no option '--treads'"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    finished = python(FAST, *arguments.split())
    assert (finished.ok, finished.stdout) == (False, "")
    assert message in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.mpi
def test_a_bad_argument_is_reported_once_on_many_ranks():
    finished = python(FAST, "lots", ranks=3)
    assert not finished.ok and not finished.timed_out
    assert finished.stderr.count("not 'lots'") == 1


@pytest.mark.mpi
@pytest.mark.parametrize("schedule", ["static", "dynamic"])
@pytest.mark.parametrize(("samples", "ranks", "threads"), [(65_537, 3, 2), (10**7, 2, 1)])
def test_the_hits_do_not_depend_on_how_the_work_is_shared(samples, ranks, threads, schedule):
    options = ("--threads", threads, "--schedule", schedule, *NUMPY)
    assert hits_printed(python(FAST, samples, *options, ranks=ranks)) == HITS[2017, samples]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ranks", "threads", "schedule"),
    [
        (2, 3, "dynamic"),
        pytest.param(1, 2, "dynamic", marks=pytest.mark.rare),
        pytest.param(2, 1, "static", marks=pytest.mark.rare),
        pytest.param(4, 1, "dynamic", marks=pytest.mark.rare),
    ],
)
def test_numba_agrees_past_2_to_the_32_hits(ranks, threads, schedule):
    pytest.importorskip("numba")
    finished = python(FAST, "6e9", "--threads", threads, "--schedule", schedule, ranks=ranks)
    assert hits_printed(finished) == HITS[2017, 6 * 10**9]


# The slow rank is held up by the other's progress, so that no clock decides the shares.
SHARES = """
import json, sys
from fast_sharing import dynamic_share
from safe_mpi import start_mpi

comm, slow, mine = start_mpi(), int(sys.argv[1]), []
gate, holding = comm.Dup(), slow == 1
if comm.rank == 0:
    comm.probe()
for work in dynamic_share(comm, 40_000, 1):
    mine.append((work.start, work.stop))
    if slow == comm.rank == 0:
        comm.probe()  # until the worker has asked again
    elif holding and (comm.rank == 1 or work.stop > 30_000):
        gate.barrier()
        holding = False
if everyone := comm.gather(mine):
    print(json.dumps(everyone))
"""


@pytest.mark.mpi
@pytest.mark.parametrize("slow", [0, 1])
def test_the_dynamic_schedule_gives_out_each_block_once_and_few_to_a_slow_rank(slow):
    finished = python("-c", SHARES, slow, ranks=2, cwd=FAST.parent)
    assert finished.ok, finished.stderr
    shares = [[b for batch in mine for b in range(*batch)] for mine in json.loads(finished.stdout)]
    assert sorted(shares[0] + shares[1]) == list(range(40_000))
    assert 0 < len(shares[slow]) < 16_000


@pytest.mark.mpi
@pytest.mark.parametrize("rank", [0, 1])
def test_an_error_on_one_rank_ends_a_dynamic_job(rank):
    program = (
        "import fast_numpi, safe_mpi\n"
        f"if safe_mpi.as_launched()[0] == {rank}: fast_numpi.hits_in = lambda *_: 1 / 0\n"
        "fast_numpi.main()"
    )
    options = ("1e15", "--schedule", "dynamic", "--threads", 2, *NUMPY)
    finished = python("-c", program, *options, ranks=2, cwd=FAST.parent)
    assert not finished.ok and not finished.timed_out
    assert f"Rank {rank} failed" in finished.stderr


@pytest.mark.slow
def test_a_long_run_shows_progress_and_stops_at_ctrl_c(tmp_path):
    log = tmp_path / "log"
    command = [sys.executable, FAST, "1e15", "--threads", "2", *NUMPY]
    with log.open("wb") as file, running(command, stderr=file) as child:
        assert eventually(lambda: re.match(r"0.0% of the run done, about \d+ s", log.read_text()))
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 1
    assert log.read_text().endswith(" to go\nStopped by Ctrl-C.\n")


@pytest.mark.slow
def test_ranks_that_compile_at_once_leave_a_cache_that_the_next_run_loads(copy):
    assert hits_printed(python(copy, "1e6", ranks=4, timeout=300)) == HITS[2017, 10**6]
    again = python(copy, "1e6", env={"NUMBA_DEBUG_CACHE": "1"})
    assert hits_printed(again) == HITS[2017, 10**6]
    assert "data loaded" in again.stdout and "saved" not in again.stdout


@pytest.mark.rare
def test_each_host_has_a_cache_of_its_own(copy):
    for host in ("pi4", "pi5"):
        program = f"import platform; platform.node = lambda: '{host}'; import fast_numba"
        assert python("-c", program, cwd=copy.parent).ok
        assert list(copy.parent.glob(f"__pycache__/numba-{host}/*/*.nbc"))


@pytest.mark.rare
def test_it_runs_where_no_cache_can_be_written(copy):
    copy.with_name("__pycache__").write_text("a file, so not even root can write in it")
    assert hits_printed(python(copy, "1e6", "--kernel", "numba")) == HITS[2017, 10**6]


@pytest.mark.rare
def test_a_damaged_cache_is_compiled_again(copy):
    assert python(copy, 1).ok
    (compiled,) = copy.parent.rglob("*.nbc")
    compiled.write_bytes(b"")  # as after a power cut
    assert hits_printed(python(copy, "1e6", "--kernel", "numba")) == HITS[2017, 10**6]
