"""What lessons 18 and 19 claim, beyond the output that they show."""

import cProfile
import pstats
import re
import runpy
import sys
from types import SimpleNamespace

import pytest

from pilab.checks import run, run_package
from tests.support.commands import ROOT

LESSON_19 = ROOT / "code" / "lesson19"


@pytest.mark.slow
def test_votes_are_lost_without_the_lock_and_never_with_it():
    votes = runpy.run_path(str(ROOT / "code" / "lesson18" / "lost_votes.py"))
    assert any(votes["counted_by"](votes["count"]) < 1_000_000 for _ in range(20))
    assert votes["counted_by"](votes["count_with_lock"]) == 1_000_000


def takings_and_calls(folder, trips):
    assert run([sys.executable, LESSON_19 / "make_data.py", folder, str(trips)], timeout=60).ok
    package, report = SimpleNamespace(__file__=LESSON_19 / "bikeshare"), folder / "report.txt"
    with cProfile.Profile() as profiler:
        run_package(package, str(folder), str(report))
    calls = {name: row[1] for (_, _, name), row in pstats.Stats(profiler).stats.items()}
    return float(re.search(r"Takings: (\S+)", report.read_text())[1]), calls


@pytest.mark.slow
def test_the_answers_about_bikeshare_are_what_a_run_gives(tmp_path):
    answers = runpy.run_path(str(ROOT / "solutions/46_read_the_evidence/read_the_evidence.py"))
    takings, half = takings_and_calls(tmp_path, 300)
    _, quarter = takings_and_calls(tmp_path, 150)
    assert takings == answers["TAKINGS"]
    hotspot = answers["HOTSPOT"]
    assert half[hotspot] / quarter[hotspot] == pytest.approx(answers["GROWTH"], rel=0.1)
