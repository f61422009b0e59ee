"""The reports here are made up, in the layout that perf-stat(1) gives under CSV FORMAT."""

import sys

import pytest

from pilab.cli.compare.report import show_figures
from pilab.measure.compare import perf_stat
from pilab.measure.compare.counters import Side
from pilab.measure.compare.perf_stat import Reading, hardware_counters, parse, probe, refusal
from pilab.measure.compare.runs import TimedCommand, TimedRun
from pilab.measure.compare.summary import summarise_side
from tests.support.commands import require

REPORT = """# started on Mon Jan  1 00:00:00 2024

4000;;cycles:u;1000;100.00;;
6000;;instructions:u;625;62.50;1.50;insn per cycle
;;;;;0.25;stalled cycles per insn
<not supported>;;cache-misses:u;0;100.00;;
"""


@pytest.mark.parametrize("point", ".,")
def test_counts_shares_and_gaps_are_read_in_any_locale(point):
    readings = parse(REPORT.replace(".", point))
    assert readings["cycles"] == Reading(4000, 1, user_only=True)
    assert readings["instructions"] == Reading(6000, 0.625, user_only=True)
    assert readings["cache-misses"].value is None
    assert "not supported" in readings["cache-misses"].reason


def test_a_counter_that_never_ran_is_not_zero_but_a_real_zero_is():
    readings = parse("<not counted>;;cycles;0;0.00;;\n0;;cache-misses;10;100.00;;\n")
    assert readings["cycles"] == Reading(reason=perf_stat.NOT_COUNTED)
    assert readings["instructions"].value is None
    assert readings["cache-misses"] == Reading(0, 1)


def test_two_kinds_of_core_are_weighed_by_the_time_spent_on_each():
    readings = parse(
        "4000;;cpu_core/cycles/;750;75.00;;\n2000;;cpu_atom/cycles/;250;25.00;;\n"
        "<not counted>;;cpu_atom/instructions/u;0;0.00;;\n9;;cpu_core/instructions/u;9;100.00;;\n"
        "5;;armv8_cortex_a76/cache-misses/;9;100.00;;\n"
    )
    assert [reading.value for reading in readings.values()] == [3500, 9, 5]


def test_the_table_shows_the_share_counted_and_why_a_counter_is_unavailable(capsys):
    show_figures({"A": summarise_side(Side("x", [TimedRun(1)] * 2, parse(REPORT)))}, [])
    table = " ".join(capsys.readouterr().out.split())
    assert "cycles 4,000 instructions 6,000 (62%) cache misses unavailable" in table
    assert "instructions / cycle 1.50" in table
    assert "Instructions: multiplexed" in table
    assert "Cache misses: not supported" in table


@pytest.mark.skipif(sys.platform != "linux", reason="perf needs Linux")
def test_a_missing_perf_names_its_package(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "linux-perf" in probe()["cycles"].reason


@pytest.mark.parametrize(("level", "told"), [(4, "paranoid=2"), (2, "container")])
def test_a_refusal_names_the_setting(level, told, monkeypatch, tmp_path):
    (tmp_path / "level").write_text(f"{level}\n")
    monkeypatch.setattr(perf_stat, "PARANOID", tmp_path / "level")
    assert told in refusal("(e.g. kernel.perf_event_paranoid = <setting>)")


@pytest.mark.skipif(sys.platform != "linux", reason="perf needs Linux")
def test_ubuntus_wrapper_under_wsl_is_told_how_to_reach_the_real_perf(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    (tmp_path / "perf").write_text(
        "#!/bin/sh\necho 'WARNING: perf not found for kernel 5.15.1-microsoft' >&2; exit 2\n"
    )
    (tmp_path / "perf").chmod(0o755)
    assert "/usr/lib/linux-tools/" in probe()["cycles"].reason


@pytest.mark.slow
def test_real_perf_counts_the_page_faults_that_the_kernel_does():
    require("perf")
    small, large = (
        TimedCommand("A", f"{sys.executable} -S -c \"b'x' * {size}\"") for size in (1, 50_000_000)
    )
    counts = hardware_counters([small, large], ["page-faults"])
    for subject, readings in zip((small, large), counts, strict=True):
        assert readings["page-faults"].value == pytest.approx(subject.run().page_faults, rel=0.2)
