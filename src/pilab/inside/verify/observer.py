"""The listener that reports each call's operations, and follows requests to their end."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from pilab.inside.mpi.calls import Call, found_nothing
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.communicators import Communicators
from pilab.inside.mpi.interceptor import Handler
from pilab.inside.verify.arguments import read_buffer
from pilab.inside.verify.events import (
    ANY,
    Awaits,
    BrokenRule,
    CodeSite,
    Entered,
    Note,
    Operation,
    Outcome,
    Payload,
    Returned,
)
from pilab.inside.verify.loans import Loan, Loans
from pilab.inside.verify.operations import PICKLED, Operations, Work
from pilab.inside.verify.sites import Sites
from pilab.inside.verify.syntax import defines


@dataclass(slots=True, eq=False)
class _Request:
    """One of the program's requests. Keeping it keeps its id its own, and its buffers alive."""

    request: Any
    site: CodeSite
    operations: list[Operation]
    loans: Sequence[Loan]
    persistent: bool
    active: bool
    cancelling: bool = False
    takes: Payload | None = None


class Observer:
    """Tells `note` of every call. It changes none, except to ask for a status."""

    def __init__(
        self,
        mpi: ModuleType,
        communicators: Communicators,
        sites: Sites,
        note: Note,
        checks_arrays: bool = True,
    ) -> None:
        self.mpi, self.sites, self.note = mpi, sites, note
        self._checks_arrays = checks_arrays
        self._members = communicators.by_handle
        self._operations, self._loans = Operations(mpi), Loans(mpi, sites, note)
        self._requests: dict[int, _Request] = {}
        self._matched: dict[int, Operation] = {}  # by the id of what a matched probe returned

    def handler(self, method: Method, proceed: Handler) -> Handler:
        if method.family == "Request":
            if method.owner is self.mpi.Grequest or method.name == "Parrived":
                return proceed
            if method.role == "local":
                return lambda call: self._let_go(call, proceed)
            handle = self._start if method.starts_requests else self._complete
        elif method.role == "local":
            return proceed
        elif method.probes:
            handle = self._probe
        else:
            handle = self._receive_matched if method.family == "Message" else self._communicate
        return lambda call: handle(call, self.sites.of(call.frame, method.name), proceed)

    def finish(self) -> None:
        """Report the requests that are still under way, now that the program has ended."""
        self._loans.finish()
        for each in self._requests.values():
            if each.active and each.operations and each.request:  # Compiled code may have waited.
                # A `__del__` may yet wait as Python ends, so that is no surer than a library.
                is_sure = each.site.direct and not defines(each.site.file, "__del__")
                self.note(BrokenRule("never_finished", [each.site._replace(direct=is_sure)]))
                each.active = False

    def let_be(self) -> bool:
        """Stop following the program's lines, and say whether any request is left."""
        self._loans.finish()
        return bool(self._requests)

    def _enter(
        self,
        site: CodeSite,
        started: Sequence[Operation],
        awaited: Sequence[Operation] = (),
        waits_for: Awaits = "nothing",
    ) -> None:
        numbers, crowded = [each.number for each in awaited], threading.active_count() > 1
        self.note(Entered(threading.get_ident(), site, started, numbers, waits_for, crowded))

    def _return(self, outcomes: Sequence[Outcome]) -> None:
        self.note(Returned(threading.get_ident(), outcomes))

    def _attempt(self, call: Call, proceed: Handler, operations: Sequence[Operation]) -> Any:
        try:
            return proceed(call)
        except Exception as error:
            self._fail(error, operations)
            raise

    def _fail(self, error: Exception, operations: Sequence[Operation]) -> None:
        too_long = (self.mpi.ERR_TRUNCATE, self.mpi.ERR_IN_STATUS)
        truncated = isinstance(error, self.mpi.Exception) and error.error_class in too_long
        outcomes = [Outcome(each.number) for each in operations]
        self.note(
            Returned(threading.get_ident(), outcomes, "truncated" if truncated else "refused")
        )

    def _status(self, call: Call) -> tuple[Any, bool]:
        """Return the call's status or list of them, and whether the program itself gave it."""
        name = "statuses" if "statuses" in call.method.parameters else "status"
        if name not in call.method.parameters:
            return None, False
        if (given := call[name]) is not None:
            return given, True
        call[name] = status = [] if name == "statuses" else self.mpi.Status()
        return status, False

    def _outcome(self, operation: Operation, status: Any, asked: bool) -> Outcome:
        if operation.role not in ("receive", "probe") or status is None:
            return Outcome(operation.number)
        source = operation.ranks[status.source] if operation.peer == ANY else operation.peer
        return Outcome(operation.number, source, status.tag, status.count, asked)

    def _check(self, work: Work, site: CodeSite, call: Call) -> None:
        if self._checks_arrays:
            self._loans.check(work, site, call)
        else:
            work.read = work.filled = None

    def _communicate(self, call: Call, site: CodeSite, proceed: Handler) -> Any:
        method = call.method
        members = self._members.get(call.args[0].handle) if method.family == "Comm" else None
        work = self._operations.of(call, site, members)
        self._check(work, site, call)
        if method.is_nonblocking or method.is_persistent:
            return self._make_request(call, site, proceed, work)
        status, asked = self._status(call) if method.family == "Comm" else (None, False)
        self._enter(site, work.operations, work.operations, "all")
        result = self._attempt(call, proceed, work.operations)
        self._return([self._outcome(each, status, asked) for each in work.operations])
        self._loans.filled_at_once(work, site, call.frame)
        return result

    def _make_request(self, call: Call, site: CodeSite, proceed: Handler, work: Work) -> Any:
        persistent, operations = call.method.is_persistent, work.operations
        # A persistent collective call is matched as it is made, and may be started in any order.
        is_collective = call.method.role == "collective"
        started = operations if is_collective or not persistent else []
        self._enter(site, started)
        result = self._attempt(call, proceed, started)
        if persistent and is_collective:
            operations = self._operations.unknown(site).operations
        request = result[1] if type(result) is tuple else result
        self._keep(request, site, operations, work, call)
        return result

    def _keep(
        self, request: Any, site: CodeSite, operations: list[Operation], work: Work, call: Call
    ) -> _Request:
        persistent, loans = call.method.is_persistent, self._loans.of(work, site, call.frame)
        kept = _Request(request, site, operations, loans, persistent, active=not persistent)
        self._requests[id(request)] = kept
        if kept.active:
            self._loans.lend(loans, call.frame)
        return kept

    def _probe(self, call: Call, site: CodeSite, proceed: Handler) -> Any:
        method = call.method
        communicator = call["comm"] if method.family == "Message" else call.args[0]
        members = self._members.get(getattr(communicator, "handle", 0))
        status, _ = self._status(call)
        if method.polls and found_nothing(result := proceed(call)):
            return result
        probes = self._operations.of(call, site, members).operations
        self._enter(site, probes, probes, "a poll" if method.polls else "all")
        if not method.polls:
            result = self._attempt(call, proceed, probes)
        outcomes = [self._outcome(each, status, True) for each in probes]
        self._return(outcomes)
        if isinstance(result, self.mpi.Message) and probes and probes[0].role == "probe":
            number, found = next(self._operations.numbers), outcomes[0]
            taken = probes[0]._replace(number=number, role="receive", peer=found.source)
            self._matched[id(result)] = taken = taken._replace(tag=found.tag)
            self._enter(site, [taken])
        return result

    def _receive_matched(self, call: Call, site: CodeSite, proceed: Handler) -> Any:
        if (operation := self._matched.pop(id(call.args[0]), None)) is None:
            return proceed(call)
        filled = None if call.method.pickles else read_buffer(self._operations.layouts, call["buf"])
        takes = PICKLED if call.method.pickles else filled.payload if filled else None
        work = Work([operation], None, filled)
        self._check(work, site, call)
        if call.method.is_nonblocking:
            request = proceed(call)
            self._keep(request, site, [operation], work, call).takes = takes
            return request
        status, _ = self._status(call)
        self._enter(site, [], [operation], "all")
        result = self._attempt(call, proceed, [operation])
        self._return([self._outcome(operation, status, True)._replace(takes=takes)])
        self._loans.filled_at_once(work, site, call.frame)
        return result

    def _known(self, request: Any) -> _Request | None:
        """Find a request, or the one that it is a copy of, as `MPI.Request(request)` makes."""
        if known := self._requests.get(id(request)):
            return known
        if not (isinstance(request, self.mpi.Request) and request):
            return None
        return next(
            (each for each in list(self._requests.values()) if each.request == request), None
        )

    def _start(self, call: Call, site: CodeSite, proceed: Handler) -> Any:
        result = proceed(call)
        started: list[Operation] = []
        for each in filter(None, map(self._known, call.requests)):
            numbers = self._operations.numbers
            each.operations = [old._replace(number=next(numbers)) for old in each.operations]
            each.active, each.cancelling = True, False
            started += each.operations
            self._loans.start_again(each.loans, site, call.frame)
        self._enter(site, started)
        return result

    def _complete(self, call: Call, site: CodeSite, proceed: Handler) -> Any:
        method, requests = call.method, call.requests
        if not hasattr(requests, "__len__"):  # mpi4py will refuse it.
            return proceed(call)
        known = [each if each and each.active else None for each in map(self._known, requests)]
        awaited = [operation for each in known if each for operation in each.operations]
        for request in filter(None, known):
            self._loans.before_wait(request.loans, request.cancelling)
        statuses, asked = self._status(call)
        if method.polls:
            try:
                result = proceed(call)
            except Exception as error:
                self._enter(site, [], awaited, "a poll")
                self._fail(error, awaited)
                raise
            if not call.completed(result):
                return result
            self._enter(site, [], awaited, "a poll")
        else:
            self._enter(site, [], awaited, _awaits(method, requests, known))
            result = self._attempt(call, proceed, awaited)
        outcomes = []
        for position, index in enumerate(call.completed(result)):
            if each := known[index]:
                status = statuses[position] if isinstance(statuses, Sequence) else statuses
                outcomes += self._ended(each, status, asked, site)
        self._return(outcomes)
        return result

    def _ended(self, each: _Request, status: Any, asked: bool, site: CodeSite) -> list[Outcome]:
        self._loans.take_back(each.loans, site)
        each.active = False
        if not each.persistent:
            self._requests.pop(id(each.request), None)
        if each.cancelling and status.Is_cancelled():
            return [Outcome(operation.number, cancelled=True) for operation in each.operations]
        if each.site.call.startswith("Isendrecv"):  # MPICH leaves its status unset.
            status = None
        outcomes = [self._outcome(operation, status, asked) for operation in each.operations]
        return (
            [outcome._replace(takes=each.takes) for outcome in outcomes] if each.takes else outcomes
        )

    def _let_go(self, call: Call, proceed: Handler) -> Any:
        each, result = self._known(call.args[0]), proceed(call)
        if each and call.method.name.lower() == "cancel":
            each.cancelling = True
        elif each:  # To free a request is a lawful way not to wait for it.
            self._loans.take_back(each.loans, None)
            self._requests.pop(id(each.request), None)
        return result


def _awaits(method: Method, requests: Sequence[Any], known: Sequence[_Request | None]) -> Awaits:
    if any(each and each.cancelling for each in known):  # That needs no other rank.
        return "a poll"
    if not method.name.endswith(("any", "some")):
        return "all"
    # A request that pilab cannot follow may end the wait at any time, and so may an empty one.
    pairs = zip(requests, known, strict=True)
    unfollowed = any(not each.operations if each else request for request, each in pairs)
    return "a poll" if unfollowed else "any"
