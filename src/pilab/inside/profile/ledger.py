"""Adds up the MPI calls of one process, by the line from which they were made."""

import functools
import threading
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from time import thread_time
from types import ModuleType
from typing import Any, NamedTuple

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.communicators import WORLD, Members
from pilab.inside.profile.records import CodeLine, RecordedCall, Traffic
from pilab.inside.profile.timeline import Timeline

# The time between two polls is waiting if the thread only spun or napped in it.
SPIN_SECONDS = 5e-5
NAP_COST_SECONDS = 5e-4  # of processor time
LONGEST_NAP_SECONDS = 0.3
POLLS_LOGGED_EVERY = 0.002
MOST_SITES = 10_000  # Past this many, peers are no longer told apart.


class Address(NamedTuple):
    """Where an MPI call was made, and whom it names."""

    code_line: CodeLine
    method: Method
    members: Members | None = None
    peer: Any = None  # its source or destination, among the members
    tag: Any = None  # or its root

    def stored(self, mpi: ModuleType) -> RecordedCall:
        """Return the form that is stored, whose ranks are those of COMM_WORLD."""
        place, method, members, peer, tag = self
        tag = None if tag is None or tag < 0 else int(tag)
        if members is None:
            return RecordedCall(place, method.name, method.role, (), tag)
        if peer == mpi.PROC_NULL:
            return RecordedCall(place, method.name)
        if peer is not None and 0 <= peer < len(members.ranks):
            peers = [members.ranks[peer]]
        else:
            peers = [] if members.name == WORLD else list(members.ranks)
        known = tuple(rank for rank in peers if rank >= 0)  # A spawned process has no such rank.
        return RecordedCall(place, method.name, method.role, known, tag, members.name)


def peers_of(addresses: Iterable[Address], mpi: ModuleType) -> Members | None:
    """Return all the ranks that these calls concern, or None if that could be any."""
    envelopes = [address.stored(mpi) for address in addresses]
    messages = [each for each in envelopes if each.role != "other"]
    if not all(each.peers for each in messages):
        return None
    return _unnamed_members(tuple(sorted({rank for each in messages for rank in each.peers})))


@functools.lru_cache(MOST_SITES)
def _unnamed_members(ranks: tuple[int, ...]) -> Members:
    """Return the same object for the same ranks, so that their calls share a site."""
    return Members("", ranks)


@dataclass(slots=True, eq=False)
class MpiThread:
    """A thread that calls MPI."""

    is_main: bool
    # The call that it is in, with that call's members, peer, tag and start.
    current: tuple[Call, Members | None, Any, Any, float] | None = None
    failed_poll: "CallSite | None" = None  # its last call, if that was a poll that found nothing
    polled_requests: Sequence[Any] = ()  # what that poll asked about
    only_polls: bool = False  # It did no work between its last two polls.
    polling_since: float = 0
    last_poll: float = 0
    logged_until: float = 0  # the time up to which its polls are in the log
    processor_lead: float = 0  # its processor time less the clock's time, after a recent poll

    def repeated_poll(self, now: float) -> "CallSite | None":
        """Return the site of the poll that it keeps repeating, if it does nothing else."""
        site = self.failed_poll
        if site is None or now - self.last_poll > LONGEST_NAP_SECONDS:
            return None
        return site if self.only_polls or site.in_library_thread else None


@dataclass(slots=True, eq=False)
class CallSite:
    """One thread's calls of one method, from one line, to one peer. Only that thread writes."""

    address: Address
    thread: MpiThread
    in_library_thread: bool = False  # Its calls are entered under the main thread's line.
    tag: Any = None  # of the latest call
    calls: int = 0
    size: int = 0
    seconds: float = 0
    brief_calls: int = 0  # those that were too short to be logged one by one
    brief_seconds: float = 0


class _PerThread(threading.local):
    def __init__(self, ledger: "Ledger") -> None:
        number = threading.get_ident()
        self.thread = ledger.threads[number] = MpiThread(is_main=number == ledger.main_thread)


class Ledger:
    """Calls write to their sites and to the log, and the watcher's thread reads both."""

    def __init__(self, main_thread: int, owns: Callable[[str], bool]) -> None:
        self.main_thread, self.owns = main_thread, owns
        self.main_line: CodeLine | None = None  # It answers for the calls of a library's thread.
        self.threads: dict[int, MpiThread] = {}
        self.local = _PerThread(self)
        self.sites: dict[tuple[Address, MpiThread], CallSite] = {}
        self.log: deque[tuple[CallSite, float, float]] = deque()
        self.timeline = Timeline()
        self._waits_for_libraries: dict[Address, float] = defaultdict(float)
        self._seconds_waiting_for_threads = 0.0
        self._brief_in_timeline: dict[CallSite, tuple[int, float]] = {}

    def site(self, address: Address, thread: MpiThread) -> CallSite:
        """Return the site under which this thread's calls at this address are added up."""
        in_library_thread = not (thread.is_main or self.owns(address.code_line.file))
        if in_library_thread and self.main_line:
            address = address._replace(code_line=self.main_line)
        if len(self.sites) >= MOST_SITES:
            address = Address(address.code_line, address.method)
        if (address, thread) not in self.sites:
            self.sites[address, thread] = CallSite(address, thread, in_library_thread)
        return self.sites[address, thread]

    def add_call(self, site: CallSite, start: float, seconds: float) -> None:
        """Add the time of a call that is not a poll."""
        site.thread.failed_poll = None
        site.seconds += seconds
        if seconds < self.timeline.slot:
            site.brief_seconds += seconds
            site.brief_calls += 1
        else:
            self.log.append((site, start, seconds))

    def add_poll(self, site: CallSite, start: float, end: float, failed: bool) -> None:
        """Add the time of a poll, and the time since the last one if no work was done in that."""
        thread = site.thread
        gap = start - thread.last_poll
        thread.only_polls = thread.failed_poll is not None and gap < LONGEST_NAP_SECONDS
        if gap > SPIN_SECONDS or not thread.failed_poll:
            before, thread.processor_lead = thread.processor_lead, thread_time() - end
            used = thread.processor_lead - before + gap
            if used >= max(SPIN_SECONDS, min(gap / 3, NAP_COST_SECONDS)):
                thread.only_polls = False
        if thread.only_polls:
            start = thread.last_poll
        else:
            thread.logged_until = start
            if not thread.failed_poll:
                thread.polling_since = start
        site.seconds += end - start
        if not (failed and thread.only_polls) or end - thread.logged_until > POLLS_LOGGED_EVERY:
            self.log.append((site, thread.logged_until, end - thread.logged_until))
            thread.logged_until = end
        thread.failed_poll = site if failed else None
        thread.last_poll = end

    def add_wait(
        self, address: Address, start: float, seconds: float, in_library_thread: bool
    ) -> None:
        """Add a time in which the main thread waited for another thread, which was in this call."""
        if in_library_thread:
            self._waits_for_libraries[address._replace(tag=None)] += seconds
        self._seconds_waiting_for_threads += seconds
        self.timeline.add(start, seconds, address.code_line, address.method.name)

    def catch_up(self, since: float) -> None:
        """Bring the timeline up to date, as it last was at the time `since`."""
        for _ in range(len(self.log)):
            site, start, seconds = self.log.popleft()
            if site.thread.is_main:
                self.timeline.add(start, seconds, site.address.code_line, site.address.method.name)
        if not self.timeline.slot:  # No call has been too brief yet.
            return
        for site in list(self.sites.values()):
            old_calls, old_seconds = self._brief_in_timeline.get(site, (0, 0.0))
            calls, seconds = site.brief_calls, site.brief_seconds
            if site.thread.is_main and calls > old_calls:
                self._brief_in_timeline[site] = calls, seconds
                place, name = site.address.code_line, site.address.method.name
                self.timeline.add(since, seconds - old_seconds, place, name, calls - old_calls)

    @property
    def seconds(self) -> float:
        """The time for which the process as a whole was in MPI."""
        own = sum(site.seconds for site in list(self.sites.values()) if site.thread.is_main)
        return own + self._seconds_waiting_for_threads

    def traffic(self, mpi: ModuleType) -> list[Traffic]:
        """Return the totals of every site, for the record."""
        made = [
            Traffic(
                site.address._replace(tag=site.tag).stored(mpi),
                site.calls,
                0 if site.address.peer == mpi.PROC_NULL else site.size,
                0 if site.in_library_thread else site.seconds,
            )
            for site in list(self.sites.values())
        ]
        return made + [
            Traffic(address.stored(mpi), 0, 0, seconds)
            for address, seconds in self._waits_for_libraries.items()
        ]
