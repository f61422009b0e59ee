"""Counts the call stacks of one process, from within it, so that no permission is needed.

A timer's ticks share out the main thread's processor time. The watcher's thread cannot do that:
Python lets it in mostly during calls that release the interpreter's lock. But its looks do see
where the main thread waits, and what the other threads do.
"""

import copy
import signal
import threading
from dataclasses import dataclass, field
from time import perf_counter, process_time, thread_time
from types import FrameType
from typing import NamedTuple

from pilab.inside.machine import core_wait_seconds
from pilab.inside.profile.frames import Locator
from pilab.inside.profile.records import Stack

TICK_SECONDS = 0.004  # of processor time, so that no tick cuts a sleep short
# Very deep stacks make ticks dear. Once they cost this share of the time, they come half as often.
MOST_COST, TICKS_TO_JUDGE = 0.03, 100
MOST_STACKS = 10_000  # Past this many, the libraries' part of a new stack is cut short.


@dataclass(slots=True)
class Tally:
    """What is known of one call stack, in seconds."""

    ticked: float = 0  # the main thread's processor time
    seen: float = 0  # the time that the looks stand for, while the main thread was or waited here
    seen_still: float = 0  # the part of that in which the main thread used no processor
    beside: float = 0  # the same for another thread, while the main thread was at its own work
    sightings: int = 0
    in_thread: bool = False


class Spent(NamedTuple):
    """A process's processor time, and how long its main thread waited for a core."""

    processor: float
    core_wait: float | None


@dataclass(frozen=True)
class Bookmark:
    """All that a sampler had counted at some moment."""

    tallies: dict[Stack, Tally] = field(default_factory=dict)
    spent: Spent = Spent(0, 0)


class Sampler:
    """The ticks write to it in the main thread, and the watcher in its own."""

    def __init__(self, locator: Locator) -> None:
        self.locator = locator
        self.tallies: dict[Stack, Tally] = {}
        self.latest_tick: Stack | None = None  # since the last look
        self.watcher_seconds = 0.0  # of processor time, which is not the program's
        self._thread = threading.get_native_id()
        self._is_ticking = False
        self._period = TICK_SECONDS
        self._costs: list[float] = []
        self._left_out = Spent(0, 0)
        self._counted_until = self._counted_at_look = self._resumed = 0.0

    def start(self) -> None:
        self.forget_since(Bookmark())
        signal.signal(signal.SIGPROF, self._tick)
        signal.siginterrupt(signal.SIGPROF, False)
        self._set_timer(TICK_SECONDS)
        self._is_ticking = True

    def stop_ticks(self) -> bool:
        """Stop the timer, and say whether it was running."""
        was_ticking, self._is_ticking = self._is_ticking, False
        if was_ticking:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return was_ticking

    def _tick(self, _number: int, frame: FrameType | None) -> None:
        now = thread_time()
        if (due := now - self._counted_until) <= 0:  # Other threads' work made the timer tick.
            return
        # A long compiled call is seen once, as it ends. If it got all the time since the last
        # tick, it would rob the brief work around it. So time is counted only in whole periods.
        seconds = max(due // self._period, 1) * self._period
        try:
            stack = self.locator.stack(frame)
            tally = self._tally(stack)
        except RecursionError:  # The program is close to the limit, but has not reached it.
            return
        tally.ticked += seconds
        tally.sightings += 1
        self._counted_until += seconds
        self.latest_tick = stack
        self._costs.append(thread_time() - now)
        if len(self._costs) >= TICKS_TO_JUDGE:
            if self._is_ticking and sum(self._costs) > MOST_COST * TICKS_TO_JUDGE * self._period:
                self._set_timer(2 * self._period)
            self._costs.clear()

    def _set_timer(self, period: float) -> None:
        self._period = period
        signal.setitimer(signal.ITIMER_PROF, period, period)

    def _tally(self, stack: Stack) -> Tally:
        if tally := self.tallies.get(stack):
            return tally
        if len(self.tallies) >= MOST_STACKS:
            own = self.locator.own_line(stack)
            stack = stack[:1] if own is None else tuple(dict.fromkeys([stack[0], own]))
        return self.tallies.setdefault(stack, Tally())

    def add_look(
        self, main: list[Stack], threads: list[Stack], start: float, seconds: float, computes: bool
    ) -> None:
        """Share a stretch of time among what the main thread does or waits for.

        With no stack for the main thread, the other threads work in its place. If it `computes`
        during the look, then any waiting in that stretch was on another line.
        """
        seconds = max(min(seconds, start + seconds - self._resumed), 0)
        ticked = self._counted_until - self._counted_at_look
        still = 0 if computes else max(seconds - ticked, 0)
        self._counted_at_look, self.latest_tick = self._counted_until, None
        for stack in (sharing := main or threads):
            tally = self._tally(stack)
            tally.seen += seconds / len(sharing)
            tally.seen_still += still / len(sharing)
            tally.sightings += 1
        for stack in threads:
            tally = self._tally(stack)
            tally.in_thread = True
            if main:
                tally.beside += seconds
                tally.sightings += 1

    def spent(self) -> Spent:
        waited = core_wait_seconds(self._thread)
        return Spent(
            max(process_time() - self.watcher_seconds - self._left_out.processor, 0),
            None if waited is None else waited - (self._left_out.core_wait or 0),
        )

    def bookmark(self) -> Bookmark:
        tallies = {stack: copy.copy(tally) for stack, tally in self.tallies.copy().items()}
        return Bookmark(tallies, self.spent())

    def forget_since(self, bookmark: Bookmark) -> None:
        """Leave out all that has happened since then."""
        self._left_out = Spent(
            process_time() - self.watcher_seconds - bookmark.spent.processor,
            (core_wait_seconds(self._thread) or 0) - (bookmark.spent.core_wait or 0),
        )
        self.tallies, self._resumed = bookmark.tallies, perf_counter()
        if threading.get_native_id() == self._thread:
            self._counted_until = self._counted_at_look = thread_time()
