"""`make bench` runs, and says what it cannot measure. Its figures are not judged here."""

import re

import pytest

from tests.support.commands import python, require

pytestmark = pytest.mark.slow

BENCH = ("-m", "benchmarks.pi_programs", "--rounds", 1, "--seconds", 0.05)


def verdicts(finished):
    assert finished.ok, finished.stderr
    return len(re.findall(r": (met|MISSED)$", finished.stdout, re.MULTILINE))


def test_every_speed_and_memory_target_gets_a_verdict(tmp_path):
    require("cc", "c++")
    pytest.importorskip("numba")
    plot = tmp_path / "speeds.png"
    assert verdicts(python(*BENCH, "speed", "memory", "--plot", plot, timeout=800)) == 8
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
    assert verdicts(finished) == 4
    assert finished.stdout.count("not measured: Numba is not installed") == 2
    assert finished.stdout.count("not measured: there is no compiler") == 2
