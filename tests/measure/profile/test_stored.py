"""A stored profile shows the lines that ran, whatever has become of the files since."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from pilab.base.errors import DamagedRecord, NewerRecord
from pilab.cli.profile.report import show_report
from pilab.inside.profile.records import (
    LastSeen,
    MemoryPeak,
    RecordedCall,
    Sample,
    Span,
    Timing,
    Traffic,
)
from pilab.measure.profile.loading import load_process
from pilab.measure.profile.run import open_profile
from tests.support.commands import ROOT
from tests.support.profiles import line, made_up_rank, profiled


def texts(summary):
    return {(Path(row.code_line.file).name, row.code_line.line): row.source for row in summary.rows}


def unpacked(archive, folder):
    shutil.unpack_archive(archive, folder)
    return folder


@pytest.fixture
def version_1(tmp_path):
    stored = unpacked(ROOT / "tests/released/stored-0.1.0.tar.gz", tmp_path)
    return stored / "measured/profiles/mpi_numpi-1"


@pytest.fixture
def version_2(tmp_path):
    """Two ranks that ended in a deadlock, under --memory and --timeout."""
    return unpacked(Path(__file__).with_name("made-by-0.2.0.tar.gz"), tmp_path) / "job-1"


def test_a_record_reads_back_as_it_was_saved(tmp_path):
    call, span = RecordedCall(line(1), "recv", "receive", (1, 2), 7, "world"), Span(1, 2, line(2))
    rank = made_up_rank(
        0,
        traffic=[Traffic(call, 1, 8, 0.5)],
        waits=[span],
        mpi_started=span,
        last_seen=LastSeen(line(3), call, (call,), 4),
        memory=MemoryPeak(9, 10, {line(4): 9}),
    )
    rank = replace(
        rank,
        timings={line(5): Timing(2, 0.25)},
        samples=[Sample((line(6), line(5)), "work", 1, None, 2)],
    )
    rank.save(tmp_path)
    assert load_process(tmp_path / "rank-0.json") == rank


def test_a_copy_keeps_its_source_and_its_start_after_an_edit(tmp_path):
    made = profiled(tmp_path, "x = 1\ny = 2\n", trace=True)
    assert made.warnings() == []
    (tmp_path / "job.py").write_text("y = 2\nx = 1\n")
    copy = open_profile(shutil.copytree(made.folder, tmp_path / "sent", copy_function=shutil.copy))
    assert texts(copy) == {("job.py", 1): "x = 1", ("job.py", 2): "y = 2"}
    assert copy.warnings()[0].startswith("job.py changed since the run began.")
    assert f"Started at {copy.job.started}." in (made.folder / "profile.html").read_text()
    (tmp_path / "job.py").unlink()
    assert texts(open_profile(copy.folder)) == texts(copy)


@pytest.mark.interpreter
def test_files_that_are_edited_during_the_run_are_shown_as_they_were_loaded(tmp_path):
    for name in ("early", "late", "by_hand"):
        (tmp_path / f"{name}.py").write_text("before = 1\n")
    program = """\
        import early
        import os, runpy
        runpy.run_path(os.path.abspath("by_hand.py"))
        for name in ("job", "early", "late", "by_hand"):
            open(f"{name}.py", "w").write("after = 1\\n")
        import late
    """
    summary = profiled(tmp_path, program, trace=True)
    shown = texts(summary)
    assert shown["job.py", 1] == "import early"
    assert (shown["early.py", 1], shown["late.py", 1]) == ("before = 1", "after = 1")
    assert str(tmp_path / "by_hand.py") not in summary.sources.lines


@pytest.mark.slow
def test_no_source_is_shown_of_a_file_that_ran_in_two_versions(tmp_path):
    program = """\
        import multiprocessing
        if __name__ == "__main__":
            text = open(__file__).read()
            open(__file__, "w").write("# a new first line\\n" + text)
            worker = multiprocessing.get_context("spawn").Process()
            worker.start()
            worker.join()
    """
    summary = profiled(tmp_path, program, trace=True)
    assert set(texts(summary).values()) == {""}
    assert "ran different versions of job.py" in summary.warnings()[0]


def test_a_profile_of_version_2_gives_the_figures_that_it_gave_then(version_2, capsys):
    summary = open_profile(version_2)
    show_report(summary)
    now, then = capsys.readouterr().out, (version_2.parent / "report.txt").read_text()
    figures = re.findall(r"\d+\.\d+", then)
    assert len(figures) > 20 and set(figures) <= set(re.findall(r"\d+\.\d+", now))
    *places, deadlock = summary.verdict()
    assert len(places) == 2 and all(place in then for place in places)
    assert deadlock.startswith("Deadlock:") and deadlock.partition(". ")[0] in then


def test_a_profile_of_version_1_finds_its_waiting_by_name(version_1):
    summary = open_profile(version_1)
    assert summary.waiting == pytest.approx([0.022, 0.012], abs=0.001)
    assert any("comm.reduce" in row.source for row in summary.rows if row.in_mpi)
    assert summary.verdict()[0].startswith("Uneven")


def test_without_its_page_version_1_cannot_tell_waiting_from_work(version_1):
    (version_1 / "profile.html").unlink()
    summary = open_profile(version_1)
    assert summary.verdict() == []
    assert "waiting counts as Working" in " ".join(summary.warnings())


@pytest.mark.parametrize("page", ["lost", "made after an edit"])
def test_an_old_profile_never_borrows_the_lines_of_todays_file(version_2, tmp_path, page):
    for path in version_2.iterdir():
        path.write_text(path.read_text().replace("/home/pi/m", str(tmp_path)))
    (tmp_path / "job.py").write_text("today = 1\n" * 7)
    if page == "lost":
        (version_2 / "profile.html").unlink()
    else:
        with (version_2 / "profile.html").open("a") as file:
            file.write('<p class="warning">job.py changed since the run began: lines may not')
    summary = open_profile(version_2)
    assert set(texts(summary).values()) == {""}
    assert "does not hold the source of job.py" in summary.warnings()[0]


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ('"version": 2', '"version": 99', NewerRecord),
        ('"functions"', '"other"', DamagedRecord),
        ('"number": 1', '"number": "one"', DamagedRecord),
    ],
)
def test_a_record_that_cannot_be_read_is_named(version_2, old, new, error):
    path = version_2 / "rank-1.json"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(error, match=r"rank-1\.json"):
        open_profile(version_2)


def test_a_worker_that_left_no_record_is_named(version_2):
    (version_2 / "worker-1.3.lprof").touch()
    assert "no record of 1 worker (1.3)" in " ".join(open_profile(version_2).warnings())
