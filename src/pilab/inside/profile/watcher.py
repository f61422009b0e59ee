"""Looks at every thread's stack many times per second, for what the timer's ticks cannot tell.

That is where the process waits, what its other threads and its tasks do, and when each line ran.
"""

import selectors
import sys
import threading
from collections import Counter, defaultdict
from contextlib import suppress
from time import process_time, thread_time
from types import FrameType

from pilab.inside.machine import processor_seconds_of
from pilab.inside.mpi.interceptor import mpi_call_in
from pilab.inside.private.cpython import awaiting_frames, event_loop_run_by
from pilab.inside.private.multiprocessing import runs_a_task
from pilab.inside.profile.call_timer import CallTimer
from pilab.inside.profile.frames import Locator, outwards
from pilab.inside.profile.ledger import Ledger
from pilab.inside.profile.records import CodeLine, LastSeen, Stack
from pilab.inside.profile.sampler import Sampler
from pilab.inside.profile.timeline import Timeline

COMPUTING_SECONDS = 5e-4  # of processor time between two looks


class Watcher:
    """Adds up what the looks at one process have shown."""

    def __init__(self, locator: Locator, ledger: Ledger, sampler: Sampler) -> None:
        self.locator, self.ledger, self.sampler = locator, ledger, sampler
        self.call_timer: CallTimer | None = None
        self.work = Timeline()
        self.last_seen = LastSeen()  # the main thread's
        self.own_thread: int | None = None
        self._earlier: dict[int, Stack] = {}  # each thread's stack at the last look
        self._processor = 0.0  # the other threads' processor time then
        # These three are for the tracer, which gets such lines wrong.
        self.awaiting: dict[CodeLine, float] = defaultdict(float)
        self.recursive: set[CodeLine] = set()
        self.unfinished: set[CodeLine] = set()  # on a stack at the latest look

    def look(self, start: float, seconds: float) -> None:
        """Take what the threads are doing now to be what they did in that stretch of time."""
        frames = sys._current_frames()
        try:
            frames.pop(self.own_thread or 0, None)
            if self.ledger.main_thread in frames:
                self._note(frames, start, seconds)
        finally:
            frames.clear()  # It holds this frame: a cycle, which would keep the script's arrays.

    def _note(self, frames: dict[int, FrameType], start: float, seconds: float) -> None:
        main, own_line = self.ledger.main_thread, self.locator.own_line
        computed = processor_seconds_of(main)
        stacks = {thread: self.locator.stack(frame) for thread, frame in frames.items()}
        line = self.ledger.main_line = own_line(stacks[main])
        self.ledger.catch_up(start)
        tasks = self._suspended_tasks(frames[main]) if "asyncio" in sys.modules else set()
        if self.locator.traced:
            self._note_for_tracer(frames, tasks, seconds)

        timer = self.call_timer
        in_mpi = {thread: call for thread in frames if timer and (call := timer.under_way(thread))}
        others = frames.keys() - in_mpi.keys() - {main}
        busy = self._at_work({each: stacks[each] for each in others if not _waits(frames[each])})
        waits = frames[main].f_globals is vars(threading) or bool(tasks and _waits(frames[main]))
        call = in_mpi.get(main)
        if waits and in_mpi and not call and not any(map(own_line, busy)):
            thread, call = next(iter(in_mpi.items()))
            in_library_thread = not own_line(stacks[thread])
            if line and in_library_thread:
                call = call._replace(address=call.address._replace(code_line=line))
            self.ledger.add_wait(call.address, start, seconds, in_library_thread)

        shown = [stacks[main]]
        if call and not mpi_call_in(stacks[main]):  # It waits for MPI, whose calls are timed.
            shown, busy = [], []
        elif waits and (busy or tasks):  # What it waits for speaks for the process.
            callers = stacks[main][stacks[main].index(line) :] if line else ()
            busy = [stack + callers for stack in busy]
            shown = [] if busy else [stack + callers for stack in tasks]
            line = next(filter(None, map(own_line, busy or shown)), line)
        self.last_seen = timer.last_seen(call) if timer and call else LastSeen(line)
        if (tick := self.sampler.latest_tick) and not waits:
            line, call = own_line(tick), None
            line = None if mpi_call_in(tick) else line
        if line and not call:
            self.work.add(start, seconds, line)
        is_computing = not waits and processor_seconds_of(main) > computed
        self.sampler.add_look(shown, busy, start, seconds, is_computing)

    def _at_work(self, stacks: dict[int, Stack]) -> list[Stack]:
        """Choose among the other threads, of which Python does not tell whether they sleep.

        A library's thread or a daemon that has not moved since the last look most likely does.
        """
        earlier, self._earlier = self._earlier, stacks
        if not stacks:
            return []
        used, self._processor = self._processor, process_time() - thread_time()
        daemons = {thread.ident for thread in threading.enumerate() if thread.daemon}
        own = {thread: stack for thread, stack in stacks.items() if self.locator.own_line(stack)}
        lively = [
            stack
            for thread, stack in stacks.items()
            if (thread in own and thread not in daemons)
            or runs_a_task(stack)
            or stack != earlier.get(thread, stack)
        ]
        return lively or (list(own.values()) if self._processor - used > COMPUTING_SECONDS else [])

    def _note_for_tracer(
        self, frames: dict[int, FrameType], tasks: set[Stack], seconds: float
    ) -> None:
        depths = [Counter(self.locator.own_lines(frame)) for frame in frames.values()]
        self.unfinished = {line for each in depths for line in each}
        self.recursive |= {line for each in depths for line in each if each[line] > 1}
        for line in {line for task in tasks for line in task} - self.unfinished:
            self.awaiting[line] += seconds

    def _suspended_tasks(self, frame: FrameType) -> set[Stack]:
        """Return the stacks in which the user's tasks, of this thread's event loop, await."""
        loop = next(filter(None, map(event_loop_run_by, outwards(frame))), None)
        tasks = set()
        if loop:
            with suppress(RuntimeError):  # Its tasks keep changing.
                tasks = sys.modules["asyncio"].all_tasks(loop)
        chains = (
            [self.locator.line_of(f) for f in awaiting_frames(task.get_coro()) if f.f_lasti > 0]
            for task in tasks
        )
        return set(filter(self.locator.own_line, (tuple(reversed(chain)) for chain in chains)))


def _waits(innermost: FrameType) -> bool:
    """Say whether a thread waits for another, or in an event loop that has nothing to run."""
    return innermost.f_globals is vars(threading) or innermost.f_globals is vars(selectors)
