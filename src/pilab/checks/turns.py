"""Runs two threads in turns that a check chooses, so that a race happens every time.

Only one thread runs at a time. It can be paused before each line of the learner's file, and
wherever the check calls `step`. A thread that would wait for a lock gives up its turn.
"""

import _thread
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import sleep
from types import FrameType
from typing import Any

from pilab.inside.private.cpython import LOCK_MAKERS

LATER_TURN_STEPS = 50  # so that a thread which loops until the other acts cannot hold it up


class LockNeverReleased(Exception):
    """A thread waits for a lock, and no thread is left that could release it."""


class Turns:
    """Thread 0 takes `steps[0]` steps, then thread 1 takes `steps[1]`, and so on."""

    def __init__(self, file: str, steps: Sequence[int]) -> None:
        self.pauses: list[tuple[int, int]] = []  # each as a thread, and its line in the file
        self.timed_out = False  # whether a thread stopped waiting for a lock
        self._file = file
        self._steps = iter(steps)
        self._left = next(self._steps)
        self._numbers: dict[int, int] = {}
        self._lines = [0, 0]
        self._finished = [False, False]
        self._earlier_threads = set(threading.enumerate())
        self._batons = [_thread.allocate_lock(), _thread.allocate_lock()]

    def step(self) -> None:
        """Count one step of this thread. If its turn is over, first wait for its next."""
        me = self._numbers.get(threading.get_ident())
        if me is None:
            return
        if self._left <= 0 and not self._finished[1 - me]:
            self.pauses.append((me, self._lines[me]))
            self._hand_over(me)
        self._left -= 1

    def give_way(self) -> None:
        """Pass the turn to the other thread, because this one waits for a lock."""
        me = self._numbers[threading.get_ident()]
        if not self._finished[1 - me]:
            self._hand_over(me)
        else:
            sleep(0.001)

    def is_last_thread(self) -> bool:
        """Whether the other thread has finished, and the answer has none of its own running."""
        me = self._numbers[threading.get_ident()]
        return self._finished[1 - me] and set(threading.enumerate()) <= self._earlier_threads

    def _hand_over(self, me: int) -> None:
        self._left = next(self._steps, LATER_TURN_STEPS)
        self._batons[1 - me].release()
        self._batons[me].acquire()

    def run(self, *actions: Callable[[], object]) -> list[object]:
        """Run the two actions and list what they return. An exception in either is raised here."""
        results: list[object] = [None, None]
        errors: list[BaseException] = []

        def trace(frame: FrameType, event: str, _: object) -> Any:
            if frame.f_code.co_filename != self._file:
                return None
            if event == "line":
                self._lines[self._numbers[threading.get_ident()]] = frame.f_lineno
                self.step()
            return trace

        def work(me: int) -> None:
            self._batons[me].acquire()
            self._numbers[threading.get_ident()] = me
            sys.settrace(trace)
            try:
                results[me] = actions[me]()
            except BaseException as error:
                errors.append(error)
            sys.settrace(None)
            del self._numbers[threading.get_ident()]
            self._finished[me] = True
            self._batons[1 - me].release()

        threads = [threading.Thread(target=work, args=(me,), daemon=True) for me in (0, 1)]
        self._earlier_threads.update(threads)
        for baton, thread in zip(self._batons, threads, strict=True):
            baton.acquire()
            thread.start()
        self._batons[0].release()
        for thread in threads:
            thread.join()
        if errors:
            raise errors[0]
        return results

    @contextmanager
    def with_polite_locks(self) -> Iterator[None]:
        """Locks, semaphores and queues that are made meanwhile give way instead of waiting.

        A sleep of either thread takes no time, since the turns alone decide what happens next.
        """
        from unittest.mock import patch  # slow to import, and few checks need it

        def plain() -> _PoliteLock:
            return _PoliteLock(_thread.allocate_lock(), self)

        def reentrant() -> _PoliteLock:
            return _PoliteLock(_thread.RLock(), self)

        def nap(seconds: float) -> None:
            if not self.is_taking_part():
                sleep(seconds)

        makers = {**dict.fromkeys(LOCK_MAKERS, plain), "RLock": reentrant}
        with patch.dict(vars(threading), makers), patch("time.sleep", nap):
            yield

    def is_taking_part(self) -> bool:
        return threading.get_ident() in self._numbers


class _PoliteLock:
    """A lock that passes the turn to the other thread, where a real one would block."""

    def __init__(self, lock: Any, turns: Turns) -> None:
        self._lock = lock
        self._turns = turns

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if not (blocking and self._turns.is_taking_part()):
            return bool(self._lock.acquire(blocking, timeout))
        while True:
            is_hopeless = self._turns.is_last_thread()  # asked first, as a thread may end meanwhile
            if self._lock.acquire(False):
                return True
            if timeout >= 0:  # A paused thread may stay paused for longer than any timeout.
                self._turns.timed_out = True
                return False
            if is_hopeless:
                raise LockNeverReleased("this call would wait for the lock for ever")
            self._turns.give_way()

    __enter__ = acquire

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._lock, name)
