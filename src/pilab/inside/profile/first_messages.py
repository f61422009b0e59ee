"""Notes when a rank's first messages left or arrived, for the arrows on the timeline."""

from time import perf_counter
from types import ModuleType

from pilab.inside.mpi.communicators import Communicators
from pilab.inside.mpi.interceptor import Interceptor
from pilab.inside.profile.records import MessageEnd
from pilab.inside.verify.events import ANY, Entered, Event, Operation, Returned
from pilab.inside.verify.observer import Observer
from pilab.inside.verify.sites import Sites

MOST_CALLS = 1000  # Observing takes longer than a small message does, so it soon stops.


class FirstMessages:
    """Listens as `pilab verify` does, but checks nothing."""

    def __init__(
        self, mpi: ModuleType, interceptor: Interceptor, communicators: Communicators
    ) -> None:
        self.ends: list[MessageEnd] = []
        self._receives: dict[int, Operation] = {}
        self._calls, self._interceptor = 0, interceptor
        self._observer: Observer | None = Observer(
            mpi, communicators, Sites(), self._note, checks_arrays=False
        )
        interceptor.add(self._observer)

    def _note(self, event: Event) -> None:
        if self._observer is None:
            return
        if isinstance(event, Entered):
            for operation in event.started:
                if operation.role == "send":
                    self._add(operation, operation.peer, operation.tag, None)
                elif operation.role == "receive":
                    self._receives[operation.number] = operation
            self._calls += 1
            if self._calls == MOST_CALLS:
                self._interceptor.remove(self._observer)
                self._observer = None
        elif isinstance(event, Returned):
            for outcome in event.outcomes:
                receive = self._receives.pop(outcome.number, None)
                if receive and outcome.source != ANY:
                    self._add(receive, outcome.source, outcome.tag, outcome.size)

    def _add(self, operation: Operation, peer: int, tag: int, size: int | None) -> None:
        where = operation.communicator, peer, tag
        self.ends.append(
            MessageEnd(operation.number, perf_counter(), *where, operation.site.line, size)
        )
