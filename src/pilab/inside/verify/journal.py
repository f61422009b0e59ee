"""Passes a rank's events to pilab, in numbered files that pilab reads and deletes."""

import _thread
import os
import pickle
import sys
import threading
import time
from types import FrameType

from pilab.inside.private.cpython import waits_for_a_thread_to_end
from pilab.inside.verify.events import CodeSite, Entered, Event, Pulse, Returned
from pilab.inside.verify.sites import Sites

BEAT_SECONDS = 0.1
BEATS_IN_A_PULSE = 5
MOST_EVENTS = 2000  # in one file


def batch_name(rank: int, number: int) -> str:
    return f"events-{rank}-{number}"


class Journal:
    """Keeps events back for a moment, except before a call that might never give the chance."""

    def __init__(self, folder: str, rank: int, sites: Sites) -> None:
        self._folder, self._rank, self._sites = folder, rank, sites
        self._events: list[Event] = []
        self._batches = 0
        self._lock = threading.RLock()
        self._tried: set[tuple[CodeSite, str]] = set()
        self._closed = False
        self._pid = os.getpid()
        # The program's `threading` does not list a thread that is started in this way.
        _thread.start_new_thread(self._beat, ())

    def note(self, event: Event) -> None:
        self._events.append(event)
        # After a message that did not fit, Open MPI may have overwritten the process's memory.
        has_failed = type(event) is Returned and event.error
        if has_failed or self._closed or len(self._events) >= MOST_EVENTS:
            self.flush()
        elif type(event) is Entered:
            # A mistake may crash MPI, most likely at once. And the first reduction of objects on
            # a communicator lets no other thread run.
            reduces = event.started and event.started[0].op and event.site.call.islower()
            trial = event.site, event.started[0].communicator if reduces else ""
            if trial not in self._tried:
                self._tried.add(trial)
                self.flush()

    def flush(self) -> None:
        if os.getpid() != self._pid:  # This is a fork of the rank.
            return
        with self._lock:
            if events := self._events[:]:
                del self._events[: len(events)]
                path = os.path.join(self._folder, batch_name(self._rank, self._batches))
                self._batches += 1
                with open(f"{path}.part", "wb") as file:
                    pickle.dump(events, file, protocol=5)
                os.rename(f"{path}.part", path)

    def close(self) -> None:
        """Save each event at once from now on, since Python is about to stop its threads."""
        self._closed = True
        self.flush()

    def _beat(self) -> None:
        silent = 0
        while not self._closed:
            time.sleep(BEAT_SECONDS)
            silent = 0 if self._events else silent + 1
            if silent == BEATS_IN_A_PULSE:
                self._events.append(self._pulse(sys._current_frames()))
                silent = 0
            self.flush()

    def _pulse(self, frames: dict[int, FrameType]) -> Pulse:
        del frames[threading.get_ident()]
        main = frames.get(threading.main_thread().ident or 0)
        threads = sum(not waits_for_a_thread_to_end(frame) for frame in frames.values())
        return Pulse(self._sites.of(main) if main else None, threads)
