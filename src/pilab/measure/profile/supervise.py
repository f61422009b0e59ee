"""Starts the ranks, and ends them when they fail, run out of time or are interrupted."""

import math
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.processes import wait_for
from pilab.base.pythons import Python
from pilab.inside.mpi.interceptor import mpi_call_in
from pilab.inside.profile.rank import main as run_rank
from pilab.inside.profile.recorder import LINGER_SECONDS
from pilab.inside.profile.records import (
    JOB_FILE,
    MEMORY_FOLDER,
    SOURCES_FOLDER,
    STOP_FILE,
    CodeLine,
    Job,
    LastSeen,
    ProcessRecord,
    RecordedCall,
    process_file,
)
from pilab.inside.profile.sources import keep_source
from pilab.inside.profile.unsaved import failure_to_save
from pilab.measure.profile.loading import RecordReader, load_sources, save_end
from pilab.measure.profile.model import JobEnd, StopReason, failure_of, files_named
from pilab.mpi.hosts import Host
from pilab.mpi.jobs import (
    end_quietly,
    killed_by,
    require_room_for_mpi,
    require_shared,
    running_ranks,
)
from pilab.mpi.launch import find_launcher, launch_command, launch_environment
from pilab.mpi.threads import ThreadLimit, one_thread_each

POLL_SECONDS = 0.25
SECONDS_AFTER_A_FAILURE = 3  # for the other ranks to end by themselves
SECONDS_TO_ANSWER = 4  # a request to stop, since the last process that did
MOST_START_SECONDS = 20  # of starting Python and MPI, that do not count towards --timeout
_STACK_LINE = re.compile(r'File "(.*)", line (\d+) in (.*)')


def supervise(job: Job, hosts: Sequence[Host], folder: Path, timeout: float | None) -> None:
    """Run the job, and leave its records in the folder. If there are none, remove it and raise."""
    python = Python(job.python, job.python_version)
    command = python.command(run_rank, str(folder))
    launched, reader = job.ranks > 1 or bool(hosts), RecordReader(folder)
    # A program on its own keeps the threads that it has in a plain run.
    threads = one_thread_each() if launched else ThreadLimit({}, "")
    try:
        if launched:
            launcher = find_launcher(python=python)
            command = launch_command(command, job.ranks, hosts, launcher=launcher)
        require_shared(folder, hosts, python)
        job.save(folder)
        (folder / SOURCES_FOLDER).mkdir()
        (folder / STOP_FILE).touch()
        environment = launch_environment(python) | threads.settings
        with running_ranks(command, hosts, env=environment, stdin=None) as child:
            stopped_by = _wait(job, child, reader, timeout)
            if stopped_by and _ranks_stop(child, reader):
                if launched:
                    end_quietly(child, python)
                elif stopped_by == "interrupt":
                    _pass_on_ctrl_c(child, reader)
        if unsaved := failure_to_save(folder):
            raise PilabError(
                f"The profile could not be saved in {folder.parent}: {unsaved.strerror}.",
                "Free some space there, or name another folder with -o.",
            )
        records = reader.refresh()
        if stopped_by == "interrupt" and not records:
            shutil.rmtree(folder, ignore_errors=True)
            raise KeyboardInterrupt
        _keep_other_sources(files_named(records, job), folder)
        ranks = [_located(rank, job, folder) for rank in records if not rank.worker]
        if child.returncode and not stopped_by and not failure_of(ranks, job):
            require_room_for_mpi()
        failure = _explain_end(job, ranks, child.returncode, stopped_by, timeout)
        save_end(JobEnd(failure, stopped_by, threads.note), folder)
    except (PilabError, OSError):
        shutil.rmtree(folder, ignore_errors=True)
        raise
    finally:
        shutil.rmtree(folder / MEMORY_FOLDER, ignore_errors=True)
        for path in [folder / STOP_FILE, *folder.glob("rank-*.stack")]:
            path.unlink(missing_ok=True)


def _keep_other_sources(files: set[str], folder: Path) -> None:
    """Copy the files that no process copied as it loaded them, unless they changed since."""
    # Both times are by the file server's clock. No tool can set a ctime back, as some do an mtime.
    started, kept = (folder / JOB_FILE).stat().st_ctime_ns, load_sources(folder)
    for file in files - set(kept.lines) - kept.edited:
        with suppress(OSError):
            if os.stat(file).st_ctime_ns <= started:
                keep_source(file, folder)


def _wait(
    job: Job, child: subprocess.Popen[bytes], reader: RecordReader, timeout: float | None
) -> StopReason:
    """Wait until the job ends, and otherwise say why it must be stopped.

    That is soon after a rank fails, since the others might wait for it for ever.
    """
    began = checked = time.monotonic()
    starting, failed_at = 0.0, math.inf

    def must_stop() -> bool:
        nonlocal checked, starting, failed_at
        now, ranks = time.monotonic(), reader.refresh(workers=False)
        if any(rank.failure or rank.problem for rank in ranks):
            failed_at = min(failed_at, now)
        if len(ranks) < job.ranks or any(rank.is_starting_mpi for rank in ranks):
            starting = min(starting + now - checked, MOST_START_SECONDS)
        checked = now
        limit = began + starting + (timeout or math.inf)
        return now > min(limit, failed_at + SECONDS_AFTER_A_FAILURE)

    try:
        if not wait_for(child, None, must_stop, POLL_SECONDS).gave_up:
            return ""
    except KeyboardInterrupt:
        return "interrupt"
    return "timeout" if failed_at == math.inf else "failure"


def _ranks_stop(child: subprocess.Popen[bytes], reader: RecordReader) -> bool:
    """Ask every process to save its record, and say whether the ranks did.

    A worker that was killed earlier never answers, and the program must not pay for that.
    """

    def unsaved() -> int:
        return sum(record.ending == "running" for record in reader.refresh())

    def some_answer(left: int) -> bool:
        return wait_for(child, SECONDS_TO_ANSWER, lambda: unsaved() < left, POLL_SECONDS).gave_up

    os.truncate(reader.folder / STOP_FILE, 1)  # Unlike a write, this needs no room on the disk.
    with suppress(KeyboardInterrupt):  # A second Ctrl-C does not wait.
        while left := unsaved():
            if not some_answer(left):
                ranks = (record for record in reader.refresh() if not record.worker)
                if any(rank.ending == "running" for rank in ranks):
                    return False
                break
        return child.returncode is None
    return False


def _pass_on_ctrl_c(child: subprocess.Popen[bytes], reader: RecordReader) -> None:
    """Let the program close its files and save its work, as it would in a plain run."""
    if not (records := reader.refresh(workers=False)):
        return  # The program has not begun, so only pilab's own start-up would get it.
    if any(rank.last_seen.call for rank in records):
        return  # Python handles no signal inside MPI, so the wait would be for nothing.
    with suppress(ProcessLookupError, PermissionError, KeyboardInterrupt):
        os.killpg(child.pid, signal.SIGINT)
        wait_for(child, LINGER_SECONDS)


def _located(rank: ProcessRecord, job: Job, folder: Path) -> ProcessRecord:
    """A rank that could not save a last record may have printed its stack as it was ended."""
    stacks = process_file(folder, rank.rank, "stack")
    if rank.ending != "running" or rank.is_starting_mpi or not stacks.exists():
        return rank
    main_thread = stacks.read_text(errors="replace").strip().rpartition("\n\n")[2]
    stack = [CodeLine(at, name, int(line)) for at, line, name in _STACK_LINE.findall(main_thread)]
    place = next((each for each in stack if job.owns(each.file)), None)
    if place is None:
        return rank
    inside = RecordedCall(place, call) if (call := mpi_call_in(stack)) else None
    rank = replace(rank, last_seen=LastSeen(place, inside, (), SECONDS_TO_ANSWER if inside else 0))
    rank.save(folder)
    return rank


def _explain_end(
    job: Job, ranks: list[ProcessRecord], status: int, stopped_by: StopReason, timeout: float | None
) -> str:
    """What went wrong, if anything did. Raises if that left nothing to report."""
    if refused := next((rank for rank in ranks if rank.problem), None):
        who = refused if job.ranks > 1 else "the program"
        raise PilabError(f"Cannot profile {who}.", refused.problem)
    if stopped_by and not ranks:
        raise PilabError("The job was stopped before it had started.", "Give it more time.")
    if stopped_by == "timeout":
        return f"The job was stopped: it had not ended after {timeout:g} s (--timeout)."
    if (failure := failure_of(ranks, job)) or stopped_by:
        return failure
    unfinished = [rank for rank in ranks if rank.ending == "running"]
    if any(rank.is_starting_mpi for rank in unfinished) and not any(
        rank.mpi_started for rank in ranks
    ):
        raise PilabError(
            f"MPI could not start, and the job ended with status {status}: see any message above.",
            "Most often this is the wrong mpirun for the MPI that mpi4py uses. "
            "`pilab doctor` with the same hosts tells you more.",
        )
    early = f"The job ended early, with status {status}: see any message above."
    if cause := killed_by(status):
        early = f"The job ended early. {cause}"
    if not ranks:
        raise PilabError(
            early,
            "If the script runs without the profiler, try `pilab doctor` with the same hosts.",
        )
    if unfinished or len(ranks) < job.ranks:
        return early
    return f"The job ended with status {status}, after the script's last line." if status else ""
