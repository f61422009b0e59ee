"""`make bench` runs, and says what it cannot measure. Its figures are not judged here."""

import re

import pytest

from tests.support.commands import python, require

pytestmark = pytest.mark.rare

BENCH = ("-m", "benchmarks.pi_programs", "--rounds", 1, "--seconds", 0.05)

ALWAYS_JUDGED = {
    "chunked_numpi.py against serial",
    "fast_numpi.py, NumPy kernel against serial",
    "Two threads against one",
    "Two ranks against one",
    "Two ranks, dynamic against one",
}


def judged(finished):
    """The names of the targets that got a verdict."""
    assert finished.ok, finished.stderr
    return set(re.findall(r"^ +(\S.*?)  .*: (?:met|MISSED)$", finished.stdout, re.MULTILINE))


def test_every_speed_and_memory_target_gets_a_verdict(tmp_path):
    require("cc", "c++")
    pytest.importorskip("numba")
    plot = tmp_path / "speeds.png"
    finished = python(*BENCH, "speed", "memory", "--plot", plot, timeout=800)
    assert judged(finished) == ALWAYS_JUDGED | {
        "fast_numpi.py, Numba kernel against serial",
        "The Numba kernel's time over C's",
        "its growth",
        "mpi_numpi.py 15e7, on each of two ranks",
    }
    assert plot.read_bytes().startswith(b"\x89PNG")


def test_without_numba_or_a_compiler_it_measures_the_rest(tmp_path):
    (tmp_path / "numba.py").write_text("raise ImportError")
    program = (
        "import runpy, shutil; which = shutil.which\n"
        "shutil.which = lambda name, **how: None if name in ('cc', 'c++') else which(name, **how)\n"
        "runpy.run_module('benchmarks.pi_programs', run_name='__main__')"
    )
    bare = {"PYTHONPATH": str(tmp_path)}
    finished = python("-c", program, *BENCH[2:], "speed", env=bare, timeout=800)
    assert judged(finished) == ALWAYS_JUDGED
    assert finished.stdout.count("not measured: Numba is not installed") == 2
    assert finished.stdout.count("not measured: there is no compiler") == 2
