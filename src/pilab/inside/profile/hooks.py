"""Ties a recorder to its process: to MPI's start, to new workers, and to every way of ending."""

import atexit
import faulthandler
import functools
import importlib
import os
import signal
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from pilab.inside.imports import around_import, rewrite_imports
from pilab.inside.private.cpython import compile_scripts_with
from pilab.inside.private.multiprocessing import (
    call_in_fork_servers,
    call_in_spawned_workers,
    forks_workers,
    mark_attaching_to_shared_memory,
    warn_before_terminating,
)
from pilab.inside.profile.recorder import Recorder, exit_now
from pilab.inside.profile.records import Job, process_file
from pilab.inside.profile.sources import keep_sources_as_loaded
from pilab.inside.profile.startup import MpiStart

# Leaving `with Pool()` ends the workers with SIGTERM. A handler for that could not run during a
# long compiled call, so a worker is first asked to save, by a signal that it otherwise ignores.
SAVE_AND_END, GRACE_SECONDS = signal.SIGURG, 0.5
# A child that these modules fork is about to become another program, as with a notebook's `!ls`.
STARTERS_OF_PROGRAMS = ("subprocess", "pty")
LESS_EXACT = "The program took over signals that pilab samples with, so its lines are less exact."

_recorder: Recorder | None = None  # A worker of a fork server inherits it.


def attach(job: Job, folder: Path, rank: int) -> Recorder:
    """Prepare to measure this process. The caller starts the clock."""
    global _recorder
    recorder = _recorder = Recorder(job, folder, rank)
    atexit.register(recorder.save)  # It runs after the script's own, which are registered later.
    keep_sources_as_loaded(job, folder)
    rewrite_imports(job.owns, recorder.rewritten)
    compile_scripts_with(functools.partial(_compile, recorder))
    start = MpiStart(recorder)
    around_import("mpi4py.MPI", start.load, before=start.begin)
    call_in_spawned_workers(attach_to_worker, str(folder), rank)
    call_in_fork_servers(attach_to_fork_server, str(folder), rank)
    warn_before_terminating(SAVE_AND_END, GRACE_SECONDS)
    if job.memory:
        mark_attaching_to_shared_memory()
        # Its hook must run before ours in a fork: a thread that started first would abort it.
        importlib.import_module("memray")
    os.register_at_fork(after_in_child=functools.partial(_after_fork, recorder))
    os._exit = functools.partial(_save_and_exit, recorder)
    _keep_ticks_harmless(recorder)
    warnings.filterwarnings("ignore", ".*is multi-threaded, use of fork")  # That thread is ours.
    return recorder


def dump_stack_when_terminated(folder: Path, rank: int) -> None:
    """A rank that holds the interpreter's lock can tell where it is only in this way."""
    stacks = os.open(process_file(folder, rank, "stack"), os.O_WRONLY | os.O_CREAT, 0o666)
    faulthandler.register(signal.SIGTERM, stacks, chain=True)


def attach_to_fork_server(folder: str, rank: int) -> None:
    """Prepare a process that only forks workers. It does its work even if that fails."""
    with suppress(OSError, ImportError):
        attach(Job.load(Path(folder)), Path(folder), rank)


def attach_to_worker(folder: str, rank: int) -> None:
    """Begin to measure a worker that was spawned. It does its work even if that fails."""
    if _recorder is None:
        with suppress(OSError, ImportError):
            _start_worker(attach(Job.load(Path(folder)), Path(folder), rank))


def _keep_ticks_harmless(recorder: Recorder) -> None:
    """Stop the sampler's timer before the program does something that its signal would upset."""

    def stop_if(module: ModuleType, name: str, is_upset: Callable[[Any], bool]) -> None:
        function = getattr(module, name)

        @functools.wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            if args and is_upset(args[0]) and recorder.sampler.stop_ticks():
                recorder.note(notes=[*recorder.record.notes, LESS_EXACT])
            return function(*args, **kwargs)

        setattr(module, name, guarded)

    stop_if(signal, "signal", lambda number: number == signal.SIGPROF)
    stop_if(signal, "set_wakeup_fd", lambda descriptor: descriptor != -1)  # It would fill up.
    for name in ("execv", "execve"):  # The timer would outlive its handler.
        stop_if(os, name, lambda _path: True)


def _compile(recorder: Recorder, *args: Any, **kwargs: Any) -> CodeType:
    code: CodeType = compile(*args, **kwargs, dont_inherit=True)
    file = os.path.abspath(code.co_filename)
    if Path(file).resolve() == recorder.job.path:  # The script may have been named by a link.
        file = str(recorder.job.path)
    if not recorder.job.owns(file):
        return code
    return recorder.rewritten(compile(args[0], file, "exec", dont_inherit=True))


def _save_and_exit(recorder: Recorder, status: int) -> NoReturn:
    try:
        if status and not recorder.record.worker:
            recorder.note(failure=f"called os._exit({status})")
        recorder.save()
    finally:
        exit_now(status)


def _start_worker(recorder: Recorder) -> None:
    def save_and_end(_number: int, _frame: FrameType | None) -> None:
        # A worker that handles SIGTERM itself gets it from its parent, and saves as it exits.
        if signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
            return
        signal.signal(SAVE_AND_END, lambda *_: None)  # A later warning must not undo the ending.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        if recorder.was_stopped or not recorder.has_ended:  # Otherwise it is about to exit.
            recorder.save()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            signal.raise_signal(signal.SIGTERM)

    recorder.start_as_worker()
    signal.signal(SAVE_AND_END, save_and_end)


def _after_fork(recorder: Recorder) -> None:
    forker = sys._getframe(1)
    if forker.f_globals.get("__name__") in STARTERS_OF_PROGRAMS:
        return
    if forks_workers(forker.f_code.co_filename):
        recorder.locator.forked_at = forker
    faulthandler.unregister(signal.SIGTERM)  # That also removes a later handler of the script's.
    if (handler := signal.getsignal(signal.SIGTERM)) is not None:
        signal.signal(signal.SIGTERM, handler)
    try:
        _start_worker(recorder)
    except OSError:  # The script must not fail for that.
        recorder.pid = None
