"""Whatever a learner's code does, it ends in an explanation, and leaves nothing running."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from pilab.base.processes import running
from pilab.checks.learner import Learner
from pilab.checks.sandbox import limits
from pilab.course.exercises import find_exercise
from pilab.learn.grader import Grader, grade
from tests.support.commands import PILAB, ROOT, eventually, processes_mentioning, python

FUNCTION = "def count_hits(x, y):\n    {}\n".format
FAULTS = {
    "endless loop": (FUNCTION("while True: pass"), "line 2: while True: pass"),
    "endless sum": (
        FUNCTION("return sum(0 for _ in iter(int, 1))"),
        "own sum(), min() and max() are slow",
    ),
    "list as a key": (FUNCTION("return {[x]: y}"), "Use a tuple"),
    "no items": (FUNCTION("return min([])"), "has no items"),
    "long sleep": ("import time\ntime.sleep(999)", "belongs under `if __name__"),
    "loop that swallows all": (
        "import signal\nsignal.signal(15, signal.SIG_IGN)\n"
        "while True:\n    try: input()\n    except BaseException: pass",
        "was stopped",
    ),
    "syntax error": ("def count_hits(x, y)\n    return 3", "line 1: def count_hits(x, y)"),
    "exit on import": ("import sys\nsys.exit(0)", "calls sys.exit()"),
    "hard exit": ("import os\nos._exit(0)", "Python itself ended"),
    "crash": (FUNCTION("import ctypes; ctypes.string_at(0)"), "line 2: import ctypes"),
    "input": (FUNCTION("return input()"), "waits for typing"),
    "flood": (FUNCTION("while True: print('x' * 999)"), "too much output"),
    "growing list": (FUNCTION("x = []\n    while True: x.append(b'x' * 10**7)"), "far too large"),
    "slowly growing list": (
        "import time\nx = []\nwhile True: x.append(b'x' * 10**7); time.sleep(0.1)",
        "memory was still growing",
    ),
    "huge array": (FUNCTION("import numpy; numpy.ones(10**15)"), "far too large"),
    "renamed function": ("def count(x, y): return 3", "nothing named count_hits"),
    "other arguments": ("def count_hits(x): return 3", "other arguments"),
    "bare decorator": ("@profile\n" + FUNCTION("return 3"), "from line_profiler import profile"),
    "called decorator": (
        "from line_profiler import profile\n@profile()\ndef f(): 1",
        "no brackets",
    ),
    "if on an array": (FUNCTION("return 1 if x < y else 0"), "whole array"),
    "caret": (FUNCTION("return x^2"), "written **"),
    "skips itself": ("import pytest\npytest.skip('no', allow_module_level=True)", "Skipped"),
    "utf-16": (FUNCTION("return 3").encode("utf-16"), "Save it as UTF-8"),
    "utf-16, unmarked": (FUNCTION("return 3").encode("utf-16-be"), "Save it as UTF-8"),
    "latin-1 text": (FUNCTION("return 'ä'").encode("latin-1"), "line 2 has a character in another"),
    "latin-1 comment": (b"a = 1\nb = 2\n# caf\xe9\n", "line 3 has a character in another"),
    "latin-1 first line": (b"# caf\xe9\n", "line 1 has a character in another"),
    "hard spaces": (FUNCTION("return 3").replace("    ", "\xa0" * 4), "non-breaking space"),
    "error in latin-1": (b"# coding: latin-1\n# caf\xe9\n1 / 0", "line 3: 1 / 0"),
    "curly quotes": (FUNCTION("return \u201c3\u201d"), "curly quotes"),
    "tabs and spaces": (FUNCTION("a = 1\n\treturn a"), "indented with tabs"),
    "escape codes": (FUNCTION("print('\\x1b[2J')"), "\\x1b[2J"),
}


HANGS = ("endless loop", "endless sum", "long sleep", "loop that swallows all")


@pytest.fixture(scope="module")
def grader():
    with Grader() as shared:
        yield shared


@pytest.fixture
def verdict_on(grader, tmp_path):
    def verdict(source, name="1", **options):
        exercise = find_exercise(ROOT, name)
        answer = tmp_path / exercise.answer.name
        answer.write_bytes(source if isinstance(source, bytes) else source.encode())
        return grader.grade(exercise, answer, **options)

    return verdict


def explanation(verdict):
    assert not verdict.passed
    assert "Traceback" not in verdict.failure.message
    return " ".join(verdict.failure.message.split())


@pytest.mark.interpreter
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_explained(verdict_on, tmp_path, fault):
    source, says = FAULTS[fault]
    scale = 0.1 if fault in HANGS else 0.6 if "slowly" in fault else 1
    said = explanation(verdict_on(source, time_scale=scale))
    assert says in said
    if fault != "escape codes":  # the one answer that comes back, so that its child stays
        assert eventually(lambda: not processes_mentioning(tmp_path))


def test_an_error_with_no_known_cause_is_given_none(verdict_on):
    said = explanation(verdict_on(FUNCTION("return {}['key']")))
    assert "KeyError" in said and "line 2" in said and "Likely cause" not in said


def test_a_sleeper_runs_out_of_time_where_it_is_called_running(monkeypatch):
    """As on macOS. Otherwise only its patience would run out, after 20 times the limit."""
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    monkeypatch.setattr(limits, "PATIENCE", 10**6)
    with running(["sleep", "99"]) as sleeper:
        meter = limits.Meter(sleeper.pid, 0.3, [])
        assert eventually(meter.breach) is limits.Breach.TIME


def test_time_in_which_everything_was_suspended_does_not_count(monkeypatch):
    meter = limits.Meter(os.getpid(), 3, [])
    monkeypatch.setattr(limits, "MEMORY_BYTES", sys.maxsize)
    later = time.monotonic() + 3600
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: later)
        assert meter.breach() is None


def test_code_is_stopped_at_the_memory_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MEMORY_BYTES", 2**27)
    (tmp_path / "answer.py").write_text("import time\nx = b'x' * 2**27\ntime.sleep(999)")
    with pytest.raises(pytest.fail.Exception, match="of memory in use"):
        Learner(tmp_path / "answer.py").call("anything", seconds=60)


def test_a_file_that_cannot_be_imported_is_not_blamed_on_the_first_answer(verdict_on):
    said = explanation(verdict_on('JOB_A = "program"\nJOB_C = wait', "post_mortem"))
    assert "before anything could be checked" in said and "line 2: JOB_C = wait" in said
    assert "JOB_A" not in said


@pytest.mark.parametrize(
    ("name", "old", "new", "encoding", "says"),
    [
        ("job_script", "#SBATCH ", "#SBATCH\xa0", "utf-8", "non-breaking space"),
        ("job_script", "bash\n", "bash\n\xa0\n", "utf-8", "Line 2 of job_script.sh has a non-b"),
        ("job_script", "python ", "python\xa0", "utf-8", "non-breaking space"),
        (
            "job_script",
            "bash\n",
            "bash\n# caf\xe9\n",
            "cp1252",
            "line 2 has a character in another",
        ),
        ("job_script", "", "", "utf-16", "UTF-16"),
        ("post_mortem", '"program"', '"program\u200b"', "utf-8", "zero width space"),
    ],
)
def test_what_cannot_be_seen_in_an_answer_is_named(verdict_on, name, old, new, encoding, says):
    text = find_exercise(ROOT, name).solution.read_text().replace(old, new)
    assert says in explanation(verdict_on(text.encode(encoding), name, warm=True))


def test_an_odd_space_in_a_job_scripts_comment_does_no_harm(verdict_on):
    text = find_exercise(ROOT, "job_script").solution.read_text() + "# a\xa0b\ntrue # c\xa0d\n"
    assert verdict_on(text, "job_script").passed


def test_a_deleted_file_points_to_reset(grader, tmp_path):
    verdict = grader.grade(find_exercise(ROOT, "1"), tmp_path / "01_count_hits/count_hits.py")
    assert "pilab reset count_hits" in explanation(verdict)


def test_a_process_that_the_code_starts_is_ended(tmp_path):
    sleeper = f"[sys.executable, '-c', 'import time; time.sleep(99)', {str(tmp_path)!r}]"
    (tmp_path / "answer.py").write_text(f"import subprocess, sys\nsubprocess.Popen({sleeper})")
    assert "nothing named" in explanation(grade(find_exercise(ROOT, "1"), tmp_path / "answer.py"))
    assert eventually(lambda: not processes_mentioning(tmp_path))


def test_a_right_answer_passes_however_python_can_read_it(verdict_on):
    source = find_exercise(ROOT, "1").solution.read_text()
    assert verdict_on(source.replace("\n", "\r\n").encode("utf-8-sig"), warm=True).passed
    assert verdict_on(b"# coding: latin-1\n# caf\xe9\n" + source.encode(), warm=True).passed


@pytest.mark.mpi
def test_fewer_ranks_are_a_world_of_their_own(tmp_path):
    (tmp_path / "answer.py").write_text(
        "import os\nfrom mpi4py.MPI import COMM_WORLD\n"
        "def count(comm): return COMM_WORLD.allreduce(1), comm.size, os.getpid()"
    )
    learner = Learner(tmp_path / "answer.py")
    try:
        found = {ranks: learner.call_on_ranks(ranks, "count").value for ranks in (3, 1, 2)}
    finally:
        learner.close()
    for ranks, values in found.items():
        assert values == [(ranks, ranks, pid) for _, _, pid in found[3][:ranks]]


@pytest.mark.mpi
@pytest.mark.parametrize(
    ("on_rank_1", "says"),
    [
        ("1 / 0", "rank 1 at ring.py, line 3"),
        ("comm.barrier()", "deadlock"),
        ("return", "had returned already: rank 1"),
        ("min([])", "more ranks than pieces of work"),
        ("comm.rank + None", "None on this rank"),
    ],
)
def test_a_fault_on_one_rank_is_explained(verdict_on, tmp_path, on_rank_1, says):
    source = f"def pass_on(comm, parcel):\n    if comm.rank == 1:\n        {on_rank_1}\n"
    mapped = tmp_path / "mapped"
    maps = "/proc/self/maps" if sys.platform == "linux" else os.devnull
    source += f"    comm.recv()\nopen({str(mapped)!r}, 'a').write(open({maps!r}).read())"
    assert says in explanation(verdict_on(source, "ring", time_scale=0.3))
    assert eventually(lambda: not processes_mentioning(tmp_path))
    shared = {word for word in mapped.read_text().split() if word.startswith("/dev/shm/")}
    assert [name for name in shared if Path(name).exists()] == []


@pytest.mark.slow
@pytest.mark.mpi
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_check_leaves_no_rank_and_no_pass(workspace, number):
    started = workspace / "started"
    find_exercise(workspace, "ring").answer.write_text(
        f"open({str(started)!r}, 'w')\nwhile True: pass"
    )
    with running([*PILAB, "check", "ring"], cwd=workspace, stderr=subprocess.PIPE) as check:
        assert eventually(started.exists)
        check.send_signal(number)
        assert check.wait(30) != 0
        assert number == signal.SIGKILL or b"Stopped by Ctrl-C" in check.stderr.read()
        assert eventually(lambda: not processes_mentioning(workspace))
    assert not (workspace / ".pilab/progress.json").exists()


@pytest.mark.slow
def test_plain_pytest_explains_a_failure_and_passes_the_solution(workspace):
    finished = python("-m", "pytest", "exercises/01_count_hits", cwd=workspace)
    assert finished.returncode == 1
    assert "Likely cause" in finished.stdout and "def test_" not in finished.stdout
    exercise = find_exercise(workspace, "1")
    exercise.answer.write_text(exercise.solution.read_text())
    assert python("-m", "pytest", "exercises/01_count_hits", cwd=workspace).ok
