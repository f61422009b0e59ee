"""Measures one process, a rank or a worker, and saves its record however that process ends."""

import _thread
import builtins
import heapq
import itertools
import os
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING

from pilab.inside.machine import own_placement
from pilab.inside.profile.corrections import add_seconds, corrected
from pilab.inside.profile.frames import Locator
from pilab.inside.profile.ledger import Ledger
from pilab.inside.profile.line_ends import LineEnds
from pilab.inside.profile.records import (
    MEMORY_FOLDER,
    STOP_FILE,
    CodeLine,
    Ending,
    Job,
    LastSeen,
    ProcessRecord,
    Span,
    Traffic,
    process_file,
)
from pilab.inside.profile.sampler import Sampler
from pilab.inside.profile.shares import line_timings, shared_out
from pilab.inside.profile.tracer import Tracer
from pilab.inside.profile.unsaved import SaveGuard
from pilab.inside.profile.watcher import Watcher

if TYPE_CHECKING:
    from pilab.inside.profile.memory import MemoryTracker

LOOK_SECONDS = 0.01
GOLDEN_RATIO = (1 + 5**0.5) / 2
STOP_CHECK_SECONDS = 0.2
SAVE_SECONDS = 1.0
# A look or a save is followed by a pause this many times as long as it took.
LOOK_SPACING, SAVE_SPACING = 50, 100
LINGER_SECONDS = 30  # after a stop, until the process ends itself, should no launcher do it
MOST_LINES = 50_000  # The slowest are kept.

exit_now = os._exit  # The script gets one that saves first.


class Recorder:
    """Holds what has been measured of this process, and runs the thread that watches it."""

    def __init__(self, job: Job, folder: Path, rank: int) -> None:
        self.job, self.folder, self.rank = job, folder, rank
        self.placement = own_placement()
        self.locator = Locator(job)
        self.memory: MemoryTracker | None = None
        vars(builtins)["profile"] = lambda function: function  # A bare @profile may be left in.
        self.tracer = Tracer(job) if job.traced else None
        self._line_ends = LineEnds()
        self._reset(worker=0)

    def rewritten(self, code: CodeType, source: str | None = None) -> CodeType:
        """Return what to run in place of the user's code, whose source may not be in a file."""
        if self.tracer:
            return self.tracer.rewritten(code)
        return self._line_ends.added_to(code, source)

    def _reset(self, worker: int) -> None:
        self.pid: int | None = os.getpid()  # of the process that is being measured
        self.record = ProcessRecord(self.rank, self.placement, 0, {}, worker=worker)
        self._guard = SaveGuard(self.folder, self.record)
        self.ledger = Ledger(_thread.get_ident(), self.locator.owns)
        self.sampler = Sampler(self.locator)
        self.watcher = Watcher(self.locator, self.ledger, self.sampler)
        self.starting_mpi: LastSeen | None = None
        self.mpi_starters: list[CodeLine] = []  # the lines that were running while MPI started
        self.has_ended = self.was_stopped = False
        self._lock = threading.RLock()

    def _claim_worker_number(self) -> int:
        """Take the first number that no other worker of this rank has taken."""
        numbers = itertools.count(1)
        while True:
            with suppress(FileExistsError):
                worker = next(numbers)
                process_file(self.folder, self.rank, "folded", worker).touch(exist_ok=False)
                return worker

    def start_as_worker(self) -> None:
        """Forget what a parent process measured, and go on as one of its workers."""
        self._reset(self._claim_worker_number())
        if self.tracer:
            self.tracer.begin_again()
        self.start_clock()

    def save_empty(self) -> None:
        """Show that the script began: its first line may keep the interpreter's lock for ever."""
        empty = replace(self.record, started=time.perf_counter(), processor_seconds=0)
        with self._guard.saving():
            replace(empty, ending="running").save(self.folder)

    def start_clock(self) -> None:
        if self.job.memory and not self.memory:
            from pilab.inside.profile.memory import MemoryTracker

            self.memory = MemoryTracker(self.locator.owns, self.folder / MEMORY_FOLDER)
        self.sampler.start()
        self._looked = time.perf_counter()
        self.note(started=self._looked)
        # The script could count, join or trace a `threading.Thread`.
        _thread.start_new_thread(self._watch, ())

    def note(self, **fields: object) -> None:
        """Set fields of the record."""
        self.record = replace(self.record, **fields)  # type: ignore[arg-type]

    def _watch(self) -> None:
        self.watcher.own_thread = _thread.get_ident()
        next_check = next_save = 0.0
        pause = LOOK_SECONDS
        uneven = 0.0
        while not self.has_ended:
            # Even pauses fall into step with a loop, and then never see some of its lines.
            uneven = (uneven + GOLDEN_RATIO) % 1
            time.sleep(pause * (0.5 + uneven))
            with self._lock:
                if self.has_ended:
                    return
                self.ledger.catch_up(self._looked)
                used = self.sampler.watcher_seconds = time.thread_time()
                now = self._look()
                pause = max(LOOK_SECONDS, (time.thread_time() - used) * LOOK_SPACING)
                if now > next_save:
                    self.save("running")
                    next_save = now + max(SAVE_SECONDS, (time.thread_time() - used) * SAVE_SPACING)
            if now > next_check:
                next_check = now + STOP_CHECK_SECONDS
                self._obey_stop()

    def _look(self) -> float:
        start, self._looked = self._looked, time.perf_counter()
        self.watcher.look(start, self._looked - start)
        return self._looked

    def _obey_stop(self) -> None:
        # The file is there from the start: NFS remembers for a minute that one was not.
        with suppress(OSError):
            if (self.folder / STOP_FILE).read_bytes():
                self.was_stopped = not self.has_ended
                with suppress(OSError, ValueError):  # The script may have closed its output.
                    if sys.__stdout__:
                        sys.__stdout__.flush()
                self.save("stopped")
                time.sleep(LINGER_SECONDS)
                exit_now(1)

    def save(self, ending: Ending = "finished") -> None:
        """Write the record. With any ending but "running", measuring stops for good."""
        if os.getpid() != self.pid or not self.record.started:  # It is not being measured.
            return
        with self._lock:
            if self.has_ended:
                return
            if ending != "running":
                self.has_ended = True
                self.sampler.stop_ticks()
            with self._guard.saving():
                self._record_until_now(ending).save(self.folder)

    def _record_until_now(self, ending: Ending) -> ProcessRecord:
        processor, core_wait = self.sampler.spent()
        record = replace(
            self._with_mpi(self._look() - self.record.started),
            ending=ending,
            processor_seconds=processor,
            core_wait=core_wait,
            memory=self.memory.stop() if self.memory and self.has_ended else None,
        )
        samples = shared_out(self.sampler, record)
        timings, notes = line_timings(samples, self.locator.owns), list(record.notes)
        if tracer := self.tracer:
            output = process_file(self.folder, self.rank, "lprof", record.worker)
            traced = tracer.stop(output) if self.has_ended else tracer.so_far()
            if start := record.mpi_started:
                add_seconds(traced, traced.keys() & self.mpi_starters, -start.seconds)
            timings, gaps = corrected(traced, timings, tracer.marked_only, self.watcher)
            notes += gaps
        slowest = heapq.nlargest(MOST_LINES, timings.items(), key=lambda item: item[1].seconds)
        idle = sum(each.seconds for each in samples if each.activity == "idle")
        return replace(record, samples=samples, timings=dict(slowest), idle=idle, notes=notes)

    def _with_mpi(self, seconds: float) -> ProcessRecord:
        timer, seen = self.watcher.call_timer, self.starting_mpi or self.watcher.last_seen
        traffic = self.ledger.traffic(timer.mpi) if timer else []
        waits, in_mpi = self.ledger.timeline.spans(), self.ledger.seconds
        if seen.call and seen.seconds and not self.starting_mpi:
            # Add the part of the call under way that has yet to be counted.
            counted = waits[-1].end if waits else 0
            start = max(self._looked - seen.seconds, counted)
            rest = max(self._looked - start, 0)
            traffic.append(Traffic(seen.call, 1 if start > counted else 0, 0, rest))
            waits.append(Span(start, rest, seen.call.code_line, seen.call.name))
            in_mpi += rest
        if self.record.mpi_started:
            seconds -= self.record.mpi_started.seconds
        return replace(
            self.record,
            seconds=seconds,
            mpi_seconds=min(in_mpi, seconds),
            traffic=traffic,
            waits=waits,
            message_ends=timer.first_messages.ends[:] if timer else [],
            work=self.watcher.work.spans(),
            last_seen=seen,
        )
