"""Each undocumented interface that pilab relies on still does what pilab expects of it."""

import asyncio
import multiprocessing
import multiprocessing.connection
import multiprocessing.popen_fork
import queue
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from pilab.base.processes import run
from pilab.inside.private import cpython
from pilab.inside.private.line_profiler import add_code, import_line_profiler
from pilab.inside.private.multiprocessing import forks_workers, runs_a_task, waits_for_a_task
from pilab.inside.private.numba import is_compiling
from pilab.inside.profile.frames import outwards

pytestmark = pytest.mark.interpreter


def printed_by(source, folder):
    """These changes last as long as the process, so each is made in a new one."""
    (folder / "job.py").write_text(source)
    result = run([sys.executable, "job.py"], timeout=60, cwd=folder)
    return result.stdout + result.stderr


def test_a_method_of_a_compiled_class_is_replaced_even_after_it_was_cached(tmp_path):
    source = """from array import array
from pilab.inside.private.cpython import replace_member
array("b").tolist()
replace_member(array, "tolist", lambda self: "replaced")
print(array("b").tolist())"""
    assert printed_by(source, tmp_path) == "replaced\n"


def test_runpy_compiles_a_script_with_the_function_that_it_is_given(tmp_path):
    source = """import runpy
from pilab.inside.private.cpython import compile_scripts_with
compile_scripts_with(lambda source, file, mode, **_: compile("print(type(1))", file, mode))
runpy.run_path(runpy.__file__)"""
    assert printed_by(source, tmp_path) == "<class 'int'>\n"


def test_tracing_is_paused_and_resumed():
    def traced(): ...
    def hidden(): ...

    pause, resume = cpython.tracing_switches()
    called, before = [], sys.gettrace()
    sys.settrace(lambda frame, *_: called.append(frame.f_code))
    pause(), hidden(), resume(), traced()
    sys.settrace(before)
    assert called == [traced.__code__]


def test_the_import_machinery_is_known_by_its_file():
    machinery = type(pytest.__spec__).__init__.__code__.co_filename
    assert cpython.is_import_machinery(machinery) and not cpython.is_import_machinery(__file__)


def test_every_plain_lock_comes_from_the_lock_makers(monkeypatch):
    made, lock = [], threading.Lock
    for name in cpython.LOCK_MAKERS:
        monkeypatch.setattr(threading, name, lambda name=name: made.append(name) or lock())
    with pytest.raises(queue.Empty):
        queue.Queue().get(timeout=0.001)
    assert made == list(cpython.LOCK_MAKERS)


def test_a_running_loop_and_its_awaits_are_found():
    async def pages():
        yield await asyncio.Event().wait()

    async def fetch():
        async for _ in pages():
            pass

    async def look():
        task = asyncio.create_task(fetch())
        await asyncio.sleep(0)
        loops = set(map(cpython.event_loop_run_by, outwards(sys._getframe())))
        assert loops == {None, asyncio.get_running_loop()}
        return [frame.f_code.co_name for frame in cpython.awaiting_frames(task.get_coro())]

    assert asyncio.run(look()) == ["fetch", "pages", "wait"]


def test_line_profiler_counts_code_that_looks_alike_apart():
    profiler = import_line_profiler().LineProfiler()
    first, second = (add_code(profiler, compile("x = 1", file, "exec")) for file in "ab")
    profiler.enable_by_count()
    for code in (first, second, second):
        exec(code, {})
    profiler.disable_by_count()
    timings = profiler.get_stats().timings
    assert {file: lines[-1][1] for (file, _, _), lines in timings.items()} == {"a": 1, "b": 2}


def test_a_worker_is_forked_and_waits_in_the_expected_modules():
    launch = multiprocessing.popen_fork.Popen._launch.__code__
    assert forks_workers(launch.co_filename) and "fork" in launch.co_names
    ours, theirs = multiprocessing.Pipe()
    worker = threading.Thread(target=theirs.recv, daemon=True)
    worker.start()
    deadline = time.monotonic() + 60
    while not waits_for_a_task(sys._current_frames()[worker.ident].f_code.co_filename):
        assert time.monotonic() < deadline
        time.sleep(0.001)
    ours.send(None)


def lines_running():
    return [(each.filename, each.name, each.lineno) for each in traceback.extract_stack()]


def test_a_thread_of_a_pool_is_known_to_be_at_work():
    with ThreadPoolExecutor(1) as pool:
        assert runs_a_task(pool.submit(lines_running).result())
    assert not runs_a_task(lines_running())


def test_a_function_is_entering_only_before_it_has_done_anything():
    def called():
        return cpython.is_entering(sys._getframe())

    at_call, before = [], sys.getprofile()
    sys.setprofile(lambda frame, *_: at_call.append(cpython.is_entering(frame)))
    later = called()
    sys.setprofile(before)
    assert at_call[0] and not later


@pytest.mark.slow
def test_numba_compiles_under_the_expected_frames():
    extending = pytest.importorskip("numba.extending")
    seen = []

    def stand_in(): ...

    @extending.overload(stand_in)
    def while_compiling():
        seen.extend(lines_running())
        return lambda: None

    sys.modules["numba"].njit(lambda: stand_in())()
    assert any(is_compiling(file, function) for file, function, _ in seen)


@pytest.mark.parametrize(
    ("method", "hook"),
    [("spawn", "call_in_spawned_workers"), ("forkserver", "call_in_fork_servers")],
)
def test_a_new_process_makes_the_call_before_it_imports_the_script(method, hook, tmp_path):
    source = f"""import os
from pilab.inside.private.multiprocessing import {hook}
if __name__ == "__main__":
    {hook}(os.write, 1, b"call ")
    import multiprocessing
    worker = multiprocessing.get_context({method!r}).Process()
    worker.start(), worker.join()
else:
    os.write(1, b"script")"""
    assert printed_by(source, tmp_path) == "call script"


@pytest.mark.mpi
def test_mpi4py_counts_pickles_under_any_pickler_and_aborts_at_exit(tmp_path):
    source = """import pickle
from mpi4py import MPI
from pilab.inside.private.mpi4py import abort_at_exit, count_pickled_bytes
counts = count_pickled_bytes(MPI).in_this_thread
MPI.COMM_SELF.sendrecv("abc", 0)
assert counts.dumped == counts.loaded == len(pickle.dumps("abc", MPI.pickle.PROTOCOL))
MPI.pickle.__init__(str.encode, bytes)
counts.dumped = 0
assert MPI.COMM_SELF.sendrecv("abc", 0) == b"abc" and counts.dumped == 3
abort_at_exit(7)"""
    assert run([sys.executable, "-c", source], timeout=60).returncode == 7
