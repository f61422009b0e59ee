"""serial_numpi.py, chunked_numpi.py and mpi_numpi.py."""

import importlib
import math
import re
import runpy
import tracemalloc

import pytest

from tests.support.commands import ROOT, python

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "code")
    CHUNKED = vars(importlib.import_module("chunked_numpi"))
    HELPERS = importlib.import_module("pi_helpers")

BAD_SIZES = ["0", "-5", "-1e7", "2.5", "ten", "nan", "1e16", "1000000000000001", "1e999999999"]


def hits(finished):
    assert finished.ok, finished.stderr
    (count,) = re.findall(r"(\d+) hits", finished.stdout)
    return int(count)


@pytest.mark.parametrize("program", ["serial", "chunked", "mpi"])
def test_the_program_fits_on_a_screen(program):
    assert len((ROOT / f"code/{program}_numpi.py").read_text().splitlines()) <= 50


def test_without_mpi4py_the_mpi_program_says_what_to_install(tmp_path):
    (tmp_path / "mpi4py.py").write_text("raise ImportError")
    finished = python("code/mpi_numpi.py", 10, env={"PYTHONPATH": str(tmp_path)})
    assert finished.returncode == 1 and finished.stderr.startswith("mpi4py is missing")


def test_the_serial_program_prints_the_lines_that_people_know():
    assert python("code/serial_numpi.py", "10_000_000").stdout == (
        "[serial version] required memory 120.000 MB\n"
        "[serial version] pi is 3.141582 from 10000000 samples\n"
    )


def test_a_size_beyond_memory_gets_a_message():
    finished = python("code/serial_numpi.py", "1e15")
    assert finished.returncode == 1 and finished.stderr.startswith("Not enough memory")


@pytest.mark.parametrize("program", ["serial", "chunked"])
@pytest.mark.parametrize("size", [*BAD_SIZES, ""])
def test_a_bad_size_gets_one_line(program, size, monkeypatch):
    monkeypatch.setattr("sys.argv", ["program", *size.split()])
    with pytest.raises(SystemExit, match=r"\A.*whole number from 1 to .*\Z"):
        runpy.run_path(str(ROOT / f"code/{program}_numpi.py"), run_name="__main__")


@pytest.mark.parametrize("typed", ["10000000", "10_000_000", "1e7", "1E7", "0.1e8"])
def test_a_size_may_be_written_several_ways(typed):
    assert HELPERS.whole_number(typed, "N", 1, 10**15) == 10_000_000


def test_blocks_and_seeds_have_streams_of_their_own():
    def fingerprint(seed, block):
        ends = [block * CHUNKED["BLOCK"] + size for size in (1_000, 10_000, 100_000)]
        return tuple(CHUNKED["block_hits"](seed, block, end) for end in ends)

    assert len({fingerprint(seed, block) for seed in (1, 2) for block in range(3)}) == 6


def test_the_interval_holds_pi_about_95_times_in_100():
    held = 0
    for seed in range(1000):
        text = CHUNKED["report"]("x", CHUNKED["block_hits"](seed, 0, 2000), 2000, 0)
        low, high = re.search(r"interval (\S+) to (\S+),", text).groups()
        held += float(low) < math.pi < float(high)
    assert 920 <= held <= 980


def test_chunked_memory_does_not_grow(monkeypatch):
    monkeypatch.setattr("sys.argv", ["program", "2e7"])
    tracemalloc.start()
    CHUNKED["main"]()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5_000_000


@pytest.mark.mpi
@pytest.mark.parametrize(("ranks", "size"), [(1, 250_001), (3, 1_000_003), (5, 100_001), (2, 1)])
def test_any_number_of_ranks_gives_the_chunked_hits(ranks, size):
    expected = sum(CHUNKED["block_hits"](7, block, size) for block in CHUNKED["all_blocks"](size))
    assert hits(python("code/mpi_numpi.py", size, "--seed", 7, ranks=ranks)) == expected


@pytest.mark.mpi
@pytest.mark.parametrize("arguments", [["ten"], ["10", "--seed", "-1"]])
def test_ranks_complain_once(arguments):
    finished = python("code/mpi_numpi.py", *arguments, ranks=3)
    assert finished.returncode != 0 and not finished.timed_out
    assert finished.stderr.count("whole number") == 1 and "Traceback" not in finished.stderr


@pytest.mark.mpi
def test_an_error_on_one_rank_ends_the_job():
    script = (
        "import sys; sys.path.insert(0, 'code'); import mpi_numpi as m;"
        "m.block_hits = lambda seed, block, samples: 1 // (block - 2); m.main()"
    )
    finished = python("-c", script, "400000", ranks=4, timeout=60)
    assert finished.returncode != 0 and not finished.timed_out
    assert "Rank 2 failed" in finished.stderr and "pi is" not in finished.stdout


@pytest.mark.mpi
@pytest.mark.parametrize("program", ["mpi", "fast"])
def test_a_package_missing_on_one_rank_ends_the_job(program, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "if '1' in (os.getenv('PMI_RANK'), os.getenv('OMPI_COMM_WORLD_RANK')):\n"
        "    sys.modules['numpy'] = None"
    )
    environment = {"PYTHONPATH": str(tmp_path)}
    finished = python(f"code/{program}_numpi.py", "10", ranks=3, timeout=60, env=environment)
    assert finished.returncode != 0 and not finished.timed_out
    assert "Rank 1 failed" in finished.stderr


@pytest.mark.mpi
def test_processes_that_are_each_rank_0_of_1_give_one_error_and_no_answer():
    runs = [
        python(
            "code/mpi_numpi.py", "10", env={"SLURM_STEP_NUM_TASKS": "2", "SLURM_PROCID": str(rank)}
        )
        for rank in range(2)
    ]
    assert [each.stdout for each in runs] == ["", ""]
    assert runs[0].returncode == 1 and "different MPIs" in runs[0].stderr
    assert runs[1].stderr == ""
