"""Real programs without MPI, whose hits, seconds and bytes are known by construction."""

import contextlib
import re

import line_profiler
import pytest

from pilab.inside.profile.tracer import LONGEST_CODE_BYTES
from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import open_profile, run_profile
from tests.support.profiles import BOTH_WAYS, PROGRAMS, by_line, profiled

pytestmark = pytest.mark.interpreter


@pytest.fixture(autouse=True)
def programs_can_wait_for_the_profiler(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(PROGRAMS))


def hits(summary, file="job.py"):
    return {
        row.code_line.line: row.hits for row in summary.rows if row.code_line.file.endswith(file)
    }


def test_every_kind_of_line_is_counted_without_a_decorator(tmp_path):
    (tmp_path / "helper.py").write_text("def double(n):\n    return 2 * n\n")
    source = """\
        import threading
        from helper import double
        class Counter:
            def upto(self, stop):
                def inner(n):
                    return double(n) + stop
                for n in range(stop):
                    yield inner(n)
        total = sum(n for n in Counter().upto(7))
        def in_thread():
            for _ in range(5):
                double(total)
        thread = threading.Thread(target=in_thread)
        thread.start()
        thread.join()
    """
    summary = profiled(tmp_path, source, trace=True)
    assert [hits(summary)[line] for line in (6, 8, 9, 12)] == [7, 7, 1, 5]
    assert hits(summary, "helper.py")[2] == 12
    assert line_profiler.load_stats(summary.folder / "rank-0.lprof").timings
    assert open_profile(summary.folder).rows == summary.rows


def test_a_thread_is_counted_though_it_has_the_id_of_one_that_ended(tmp_path):
    source = """\
        import threading, time
        def work():
            time.sleep(0)
        for _ in range(20):
            (thread := threading.Thread(target=work)).start()
            thread.join(); time.sleep(0.002)
    """
    assert hits(profiled(tmp_path, source, trace=True))[3] == 20


@pytest.mark.parametrize(
    "first_line", ["from line_profiler import profile", "pass", "def profile(f): return f"]
)
def test_a_decorator_narrows_the_profile_whoever_defined_it(tmp_path, first_line):
    source = f"{first_line}\n@profile\ndef f():\n    g()\ndef g():\n    pass\nf()\nf()\n"
    assert hits(profiled(tmp_path, source)) == {4: 2}


@pytest.mark.slow
@pytest.mark.parametrize("trace", BOTH_WAYS)
def test_recursion_awaits_and_a_thread_left_running_are_timed(tmp_path, trace):
    summary = profiled(tmp_path, "many_lines.py", "stay" if trace else "exit", trace=trace)
    assert summary.end.failure == "" and summary.seconds > 1.3
    rows = by_line(sorted(summary.rows, key=lambda row: row.most))
    for number, text in enumerate((PROGRAMS / "many_lines.py").read_text().splitlines(), 1):
        # These coroutines wait for threads, and samples give the time to those threads.
        is_suspended = not trace and re.match(r" *(await|async for) ", text)
        if (found := re.search(r"# ([\d.]+)$", text)) and not is_suspended:
            assert rows[number].most > 0, text
            # Only the tracer reads the clock, and only for a line that is not recursive or awaited.
            assert not trace or "rest(" not in text or rows[number].most >= float(found[1])


def test_a_line_that_never_ends_has_a_time(tmp_path):
    source = "import os, watched\ndef f():\n    watched.rest(0) or os._exit(0)\nf()\n"
    summary = profiled(tmp_path, source, trace=True)
    rows = by_line(summary.rows)
    assert summary.end.failure == "" and 0 < rows[3].most <= rows[4].most


@pytest.mark.slow
@pytest.mark.parametrize("trace", BOTH_WAYS)
def test_the_lines_of_every_kind_of_worker_are_reported(tmp_path, trace):
    summary = profiled(tmp_path, "many_workers.py", "fork", "spawn", "forkserver", trace=trace)
    assert summary.end.failure == ""
    assert [worker.label for worker in summary.workers] == [f"0.{n}" for n in range(1, 7)]
    for worker in summary.workers:
        lines = {place.line: timing for place, timing in worker.timings.items()}
        assert worker.ending == "finished" and not {20, 22} & set(lines)  # Those are the parent's.
        assert not trace or (lines[12].hits == 3 and lines[12].seconds >= 0.3)
    assert len(by_line(summary.rows)[12].seconds) == 7


@pytest.mark.parametrize(
    ("first_line", "start"),
    [
        ("pass", "set_start_method('spawn')"),
        ("pass", "set_start_method('forkserver')"),
        ("from line_profiler import profile", "set_start_method('forkserver')"),
        ("pass", "set_start_method('forkserver'); set_forkserver_preload(['__main__', 'json'])"),
    ],
)
def test_a_marked_function_is_timed_in_a_pool(tmp_path, first_line, start):
    source = f"""\
        from multiprocessing import *; {first_line}
        @profile
        def square(n):
            return n * n
        if __name__ == "__main__":
            from concurrent.futures import ProcessPoolExecutor
            {start}
            with ProcessPoolExecutor(1) as pool:
                list(pool.map(square, range(5)))
    """
    assert hits(profiled(tmp_path, source)) == {4: 5}


@pytest.mark.slow
def test_memory_is_that_held_at_the_peak_by_each_process(tmp_path):
    source = """\
        import multiprocessing, time
        import numpy as np
        def hold():
            return len(bytearray(30_000_000))
        early = np.ones(1_000_000); time.sleep(0.05)
        del early
        kept = np.ones(2_000_000)
        peak = np.ones(5_000_000)
        del peak
        late = np.ones(1_000_000)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.apply(hold)
    """
    summary = profiled(tmp_path, source, memory=True)
    own = [row for row in summary.memory_rows if row.source]
    held = {n: round(row.most) for n, row in by_line(own).items() if n > 2}
    assert held == {4: 30, 7: 16, 8: 40}
    rank, worker = (process.memory for process in summary.processes)
    assert 56e6 < rank.allocated < 70e6 < rank.resident and 30e6 < worker.allocated < 35e6


@pytest.mark.slow
def test_memory_adds_up_with_a_librarys_thread_and_counts_a_shared_block_once(tmp_path):
    source = """\
        from concurrent.futures import ThreadPoolExecutor
        from multiprocessing import get_context, shared_memory
        import os
        def attach(name):
            shared_memory.SharedMemory(name).close()
        block = shared_memory.SharedMemory(create=True, size=20_000_000)
        with get_context("fork").Pool(1) as pool:
            pool.apply(attach, [block.name])
        with ThreadPoolExecutor(1) as threads:
            kept = threads.submit(bytearray, 30_000_000).result()
        block.close(); block.unlink()
    """
    summary = profiled(tmp_path, source, memory=True)
    outside, made = summary.memory_rows[:2]
    assert (round(outside.most), summary.job.owns(outside.code_line.file)) == (30, False)
    assert (round(sum(made.megabytes)), made.code_line.line) == (20, 6)
    assert 0 <= summary.other_megabytes < 5
    worker = summary.workers[0].memory
    assert worker.borrowed == 20_000_000 > worker.allocated


def test_a_worker_that_is_no_plain_fork_has_its_memory_on_its_lines_and_shares_an_array(tmp_path):
    source = """\
        from multiprocessing import get_context
        def hold(array):
            bytearray(30_000_000)
        if __name__ == "__main__":
            array = get_context("spawn").RawArray("b", 20_000_000)
            for method in ("spawn", "forkserver"):
                worker = get_context(method).Process(target=hold, args=[array])
                worker.start(); worker.join()
    """
    summary = profiled(tmp_path, source, memory=True)
    held = {row.code_line.line: round(sum(row.megabytes), -1) for row in summary.memory_rows[:2]}
    assert held == {3: 60, 5: 20}
    assert [round(worker.memory.borrowed / 1e6) for worker in summary.workers] == [20, 20]


def test_a_package_runs_as_under_python_and_installed_code_can_be_included(tmp_path):
    (tmp_path / "adder").mkdir()
    (tmp_path / "adder/core.py").write_text("import colorsys\ncolorsys.rgb_to_yiq(0, 0, 0)\n")
    (tmp_path / "adder/__main__.py").write_text(
        "import sys\nfrom . import core\nassert sys.argv == [__file__, '-n']\n"
    )
    with contextlib.chdir(tmp_path):
        summary = run_profile(plan("adder", ["-n"], module=True, include=["colorsys"], trace=True))
    assert summary.end.failure == "" and summary.title.startswith("Traced profile of -m adder -n")
    functions = {
        (summary.name_of(row.code_line.file), row.code_line.function) for row in summary.rows
    }
    assert functions >= {("adder/core.py", "<module>"), ("colorsys.py", "rgb_to_yiq")}


def test_code_too_long_to_trace_quickly_is_sampled_and_its_functions_still_traced(tmp_path):
    filler = "x = 1\n" * (LONGEST_CODE_BYTES // 4)
    source = f"import watched\ndef f():\n    watched.rest(0)\nf()\n{filler}"
    summary = profiled(tmp_path, source, trace=True)
    rows = by_line(summary.rows)
    assert rows[3].hits == 1 and rows[4].most > 0 and len(rows) < 1000
    assert "could not be traced" in summary.warnings()[0]


@pytest.mark.mpi
@pytest.mark.slow
def test_ranks_get_one_blas_thread_unless_the_user_chose_or_one_runs_alone(tmp_path, monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    monkeypatch.setenv("MKL_NUM_THREADS", "3")
    source = "from os import environ as e\nassert e['OPENBLAS_NUM_THREADS'] == '1'"
    summary = profiled(tmp_path, source, ranks=2)
    assert summary.end.failure == "" and "MKL_NUM_THREADS=3" in " ".join(summary.remarks())
    assert "KeyError" in profiled(tmp_path, source).end.failure


def test_a_record_is_saved_before_a_first_line_that_may_never_let_one_be(tmp_path):
    source = "import os\nos.stat('profiles/job-1/rank-0.json')\n"
    assert profiled(tmp_path, source).end.failure == ""


@pytest.mark.slow
def test_what_a_script_printed_before_the_time_limit_is_not_lost(tmp_path, capfd):
    profiled(tmp_path, "import time\nprint('so far')\ntime.sleep(600)\n", timeout=2)
    assert "so far" in capfd.readouterr().out


def test_a_script_that_holds_the_interpreter_is_still_found_at_the_time_limit(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("pilab.measure.profile.supervise.SECONDS_TO_ANSWER", 0.5)
    source = "import ctypes, watched\nwatched.rest(0)\nctypes.PyDLL(None).sleep(600)\n"
    summary = profiled(tmp_path, source, timeout=2)
    assert summary.verdict()[0].startswith("The program was working, at line 3 of job.py")
    assert "lack the last part" in summary.warnings()[-1]
