"""A program does under the profiler what it does without it."""

import contextlib
import dis
import sys
import textwrap

import pytest

from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.inside.profile.line_ends import MOST_BYTES, LineEnds
from tests.support.profiles import BOTH_WAYS, profiled

pytestmark = pytest.mark.interpreter
BURN = """\
import time
def burn(seconds=0.1):
    until = time.process_time() + seconds
    while time.process_time() < until: pass
"""
EVERY_STATEMENT = '''\
"""The module's docstring."""
from __future__ import annotations
import enum
log = []
class Colour(enum.Enum):
    RED = 1 + 0
def walk(items, *, step: int = 1):
    """A docstring."""
    global log
    total: int = len(items) * 0
    for item in items[:]:
        if item in (1, 2): total += item
        elif item > 5: break
        else: continue
        log += [(yield total + step)]
    else:
        total -= 1
    while total * 2 > 4:
        total //= 2
    try:
        return 1 / total
    except ZeroDivisionError as error:
        log[len(log) :] = [error.__traceback__.tb_lineno + 0]
    finally:
        match total:
            case 0: log += ["none"]
        log += [sorted(locals())]
found = [list(walk([1, 2, 3, 9])), list(walk([1])), log, list(Colour), __doc__, walk.__doc__]
result = repr([found, walk.__code__.co_varnames])
'''


@pytest.mark.parametrize("more_names", [0, 300])
def test_code_with_line_ends_does_the_same(more_names):
    source = "".join(f"n{n} = 0; " for n in range(more_names)) + "pass\n"
    source = EVERY_STATEMENT.replace("import enum\n", f"import enum; {source}")
    plain = compile(source, "job.py", "exec")
    ours = LineEnds().added_to(plain, source)
    results = []
    for code in (plain, ours):
        exec(code, names := {"__name__": "job"})
        results.append((names["result"], sorted(names)))
    assert results[0] == results[1]
    assert any("JUMP_BACKWARD" in each.opname for each in dis.get_instructions(ours))


def test_line_ends_get_no_loop_specialised_that_a_plain_run_leaves_slow():
    source = "def orbit(x=0.5, n=0):\n    while n < 999:\n        x = x * x\n        n += 1\n"
    plain = compile(source, "job.py", "exec")
    specialised = []
    for code in (plain, LineEnds().added_to(plain, source)):
        exec(code, names := {})
        names["orbit"]()
        instructions = dis.get_instructions(names["orbit"], adaptive=True)
        specialised.append(any("FLOAT" in each.opname for each in instructions))
    assert specialised[0] == specialised[1]


def test_a_large_package_does_not_use_up_the_line_ends_of_the_users_files():
    ends, large = LineEnds(), "#" * MOST_BYTES
    files = ["/env/site-packages/a.py", "/env/site-packages/b.py", "/project/job.py"]
    codes = [compile(large, file, "exec") for file in files]
    assert [ends.added_to(code, large) is not code for code in codes] == [True, False, True]


def test_an_operator_is_charged_to_its_own_line_and_not_to_the_next_call(tmp_path):
    source = """\
        items = [0] * 3_000_000
        def absent(item):
            return item not in items
        for _ in range(4):
            found = 1 in items
            abs(0)
            if 1 in items: pass
            abs(0)
            absent(1)
    """
    hot = profiled(tmp_path, source).hot_rows
    assert {row.code_line.line for row in hot} - {1} == {3, 5, 7}


@pytest.mark.parametrize("trace", BOTH_WAYS)
def test_a_script_may_use_cprofile(tmp_path, trace):
    source = f"{BURN}import cProfile\nwith cProfile.Profile() as p: burn()\nassert p.getstats()"
    assert profiled(tmp_path, source, trace=trace).end.failure == ""


@pytest.mark.parametrize(
    "body",
    [
        "signal.signal(signal.SIGPROF, signal.SIG_DFL); burn()",
        "a, b = os.pipe(); os.set_blocking(b, False); signal.set_wakeup_fd(b); burn()\n"
        "assert not select.select([a], [], [], 0)[0]",
        "os.execl(sys.executable, 'python', '-c', 'sum(range(10**7)); open(\"done\", \"w\")')",
        "signal.alarm(100); burn(); assert signal.alarm(0) and sys.getswitchinterval() == 0.005",
        "burn(); assert ctypes.CDLL(None).usleep(200_000) == 0",
    ],
    ids=["own handler", "wakeup file", "exec", "alarm", "compiled sleep"],
)
def test_the_timer_upsets_no_program(tmp_path, body):
    with contextlib.suppress(PilabError):  # After an exec there may be nothing to report.
        source = f"{BURN}import ctypes, os, select, signal, sys\n{body}\nopen('done', 'w')"
        profiled(tmp_path, source)
    assert (tmp_path / "done").exists()


@pytest.mark.slow
def test_a_worker_in_a_long_compiled_call_is_terminated_and_an_own_handler_runs(tmp_path):
    source = """\
        import ctypes, multiprocessing, os, signal, time
        context = multiprocessing.get_context("fork")
        def ended(wait):
            ready = context.Event()
            worker = context.Process(target=lambda: (ready.set(), wait(600)))
            worker.start(); ready.wait(); time.sleep(0.1); worker.terminate(); worker.join()
            return worker.exitcode
        assert ended(ctypes.PyDLL(None).sleep) == ended(time.sleep) == -signal.SIGTERM
        signal.signal(signal.SIGTERM, lambda *_: os._exit(7))
        assert ended(time.sleep) == 7
    """
    assert profiled(tmp_path, source).end.failure == ""


@pytest.mark.slow
def test_a_fork_server_imports_the_script_as_often_as_without_the_profiler(tmp_path):
    source = """\
        import multiprocessing
        open("imports", "a").write("x")
        if __name__ == "__main__":
            for _ in range(2):
                (worker := multiprocessing.get_context("forkserver").Process()).start()
                worker.join()
    """
    assert len(profiled(tmp_path, source).workers) == 2
    ours = (tmp_path / "imports").read_text()
    assert run([sys.executable, "job.py"], cwd=tmp_path, timeout=60).ok
    assert (tmp_path / "imports").read_text() == ours + ours


def test_a_worker_that_misses_a_request_to_save_is_asked_again(tmp_path):
    source = """\
        import multiprocessing, os, signal, time
        sent, kill = [], os.kill
        def lose(pid, number):
            sent.append(number)
            if number == signal.SIGTERM:
                kill(pid, signal.SIGKILL)
        os.kill = lose
        worker = multiprocessing.get_context("fork").Process(target=time.sleep, args=[60])
        worker.start(); worker.terminate(); worker.join()
        assert sent.count(signal.SIGURG) > 1 and sent[-1] == signal.SIGTERM, sent
    """
    assert profiled(tmp_path, source).end.failure == ""


def test_no_thread_starts_in_a_fork_before_memray_has_prepared_it(tmp_path):
    source = textwrap.dedent("""\
        import glob, os
        from pilab.inside.profile.recorder import Recorder
        files = lambda: glob.glob(f"profiles/*/memory/*.{os.getpid()}")
        Recorder.start_clock = lambda self: os._exit(0 if files() else 1)
        os.fork()
        assert os.wait()[1] == 0
    """)
    assert profiled(tmp_path, source, memory=True).end.failure == ""


@pytest.mark.slow
def test_a_script_named_by_a_link_and_its_workers_find_their_files_beside_the_link(tmp_path):
    (tmp_path / "code").mkdir()
    (tmp_path / "job.py").symlink_to("code/real.py")
    source = f"""{BURN}
import multiprocessing
assert __file__.endswith("job.py")
if __name__ == "__main__":
    (worker := multiprocessing.get_context("spawn").Process(target=burn)).start()
    worker.join()
    assert worker.exitcode == 0
"""
    summary = profiled(tmp_path, source)
    assert summary.end.failure == ""
    [worker] = summary.workers
    assert any(line.file.endswith("real.py") for line in worker.timings)


def test_a_program_started_in_a_terminal_is_not_taken_for_a_killed_worker(tmp_path):
    source = "import os, pty\nif not pty.fork()[0]: os.execvp('true', ['true'])\nos.wait()"
    assert profiled(tmp_path, source).end.failure == ""
    assert not list(tmp_path.glob("profiles/*/worker-*"))
