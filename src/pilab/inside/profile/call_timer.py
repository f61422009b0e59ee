"""The listener that times each MPI call and measures its message, for the ledger."""

from collections.abc import Iterable
from time import perf_counter
from types import ModuleType
from typing import Any, NamedTuple

from pilab.inside.mpi.calls import Call, found_nothing, message_bytes
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.communicators import Communicators, FirstReduction
from pilab.inside.mpi.interceptor import Handler, Interceptor
from pilab.inside.private.mpi4py import count_pickled_bytes
from pilab.inside.profile.first_messages import FirstMessages
from pilab.inside.profile.frames import Locator
from pilab.inside.profile.ledger import MOST_SITES, Address, CallSite, Ledger, peers_of
from pilab.inside.profile.records import LastSeen

MOST_REQUESTS = 100_000
MOST_AWAITED = 16
LONG_WAIT_SECONDS = 2e-4  # Only then is it worth looking up whom a request was waiting for.


class CallUnderWay(NamedTuple):
    """The call that a thread is in, or the poll that it keeps repeating."""

    address: Address
    start: float
    requests: Iterable[Any]


class CallTimer:
    """Times every MPI call from the moment that it is made."""

    def __init__(self, mpi: ModuleType, locator: Locator, ledger: Ledger, traced: bool) -> None:
        self.mpi, self.locator, self.ledger = mpi, locator, ledger
        self.communicators = Communicators(mpi)
        self.pickle_counts = count_pickled_bytes(mpi)
        # By a request's id, since the request itself would keep its array alive: the site that
        # made it, its tag, and the bytes that starting it sends.
        self.origins: dict[int, tuple[CallSite, Any, int]] = {}
        interceptor = Interceptor(mpi, untraced=traced)
        for listener in (self.communicators, self, FirstReduction(mpi)):
            interceptor.add(listener)
        self.first_messages = FirstMessages(mpi, interceptor, self.communicators)

    def handler(self, method: Method, proceed: Handler) -> Handler:
        """Return a handler that does little, since all that can be is worked out beforehand."""
        if method.role == "local":
            return proceed
        on_communicator, on_requests = method.family == "Comm", method.family == "Request"
        peer_parameter, tag_parameter, buffers = method.peer, method.tag, method.buffers
        pickles, polls, starts = method.pickles, method.polls, method.starts_requests
        persistent = method.is_persistent
        makes_request = persistent or (method.is_nonblocking and not method.makes_communicator)
        status_parameter = method.parameter("status") if method.name.lower() == "recv" else None
        mpi, ledger, pickle_counts = self.mpi, self.ledger, self.pickle_counts
        members_by_handle, any_source = self.communicators.by_handle, mpi.ANY_SOURCE
        sites: dict[tuple[Any, ...], CallSite] = {}  # a short cut for the user's own lines

        def timed(call: Call) -> Any:
            thread = ledger.local.thread
            members = members_by_handle.get(call.args[0].handle) if on_communicator else None
            peer = call.get(peer_parameter) if peer_parameter else None
            tag = call.get(tag_parameter) if tag_parameter else None
            # Only a status tells how much of a buffer was filled, and who "any source" was.
            status = None
            if status_parameter and (buffers or peer == any_source):
                status = call.get(status_parameter)
                if status is None:
                    status = call["status"] = mpi.Status()
            if pickles:
                pickled = pickle_counts.in_this_thread
                pickled.dumped = pickled.loaded = 0

            start = perf_counter()
            thread.current = None if polls else (call, members, peer, tag, start)
            try:
                result = proceed(call)
            finally:
                thread.current = None
            end = perf_counter()

            size = 0
            if status is not None:
                size, peer = status.count, status.source if peer == any_source else peer
            elif buffers:
                message = call.get(buffers[0])
                size = getattr(message, "nbytes", 0) or message_bytes(message)
                size = size or message_bytes(call.get(buffers[-1]))
            elif pickles:
                size = pickled.dumped or pickled.loaded
            if starts:
                size = sum(size for _, size in self._origins_of(call.requests))
            elif on_requests and end - start > LONG_WAIT_SECONDS:
                members = peers_of((each for each, _ in self._origins_of(call.requests)), mpi)

            frame = call.frame
            key = (id(frame.f_code), frame.f_lasti, members, peer, thread)
            if (site := sites.get(key)) is None:
                place = self.locator.responsible(frame)
                site = ledger.site(Address(place, method, members, peer), thread)
                # The locator keeps the user's code alive, so that its id is never used again.
                if self.locator.owns(frame.f_code.co_filename) and len(sites) < MOST_SITES:
                    sites[key] = site
            if makes_request:
                if len(self.origins) > MOST_REQUESTS:
                    self.origins.clear()
                self.origins[id(result)] = site, tag, size
            site.calls += 1
            site.size += 0 if persistent else size
            site.tag = tag
            if polls:
                failed = result is False or found_nothing(result)
                thread.polled_requests = call.requests if on_requests and failed else ()
                ledger.add_poll(site, start, end, failed)
            else:
                ledger.add_call(site, start, end - start)
            return result

        return timed

    def _origins_of(self, requests: Iterable[Any]) -> list[tuple[Address, int]]:
        """Return the address and the size of the call that made each request."""
        known = filter(None, (self.origins.get(id(request)) for request in requests))
        return [(site.address._replace(tag=tag), size) for site, tag, size in known]

    def under_way(self, thread_id: int) -> CallUnderWay | None:
        """Say what a thread is doing in MPI, if anything. The watcher's thread calls this."""
        thread = self.ledger.threads.get(thread_id)
        if thread is None:
            return None
        if current := thread.current:
            call, members, peer, tag, start = current
            address = Address(self.locator.responsible(call.frame), call.method, members, peer, tag)
            return CallUnderWay(address, start, call.requests)
        if site := thread.repeated_poll(perf_counter()):
            address = site.address._replace(tag=site.tag)
            return CallUnderWay(address, thread.polling_since, thread.polled_requests)
        return None

    def last_seen(self, call: CallUnderWay) -> LastSeen:
        """Describe a call under way for the record, with the calls that it is still waiting for."""
        origins = self._origins_of(request for request in call.requests if request)
        awaited = tuple(origin.stored(self.mpi) for origin, _ in origins[:MOST_AWAITED])
        seconds = perf_counter() - call.start
        return LastSeen(call.address.code_line, call.address.stored(self.mpi), awaited, seconds)
