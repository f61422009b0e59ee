"""The listener that reports how large each pickled message turned out to be."""

import threading
from types import ModuleType
from typing import Any

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler
from pilab.inside.private.mpi4py import count_pickled_bytes
from pilab.inside.verify.events import Note, Pickled


class PickledSizes:
    """The sender must say it: a receiver with too little room may crash before it can."""

    def __init__(self, mpi: ModuleType, note: Note) -> None:
        self._counts, self._note = count_pickled_bytes(mpi), note

    def handler(self, method: Method, proceed: Handler) -> Handler:
        def note_size(call: Call) -> Any:
            counts = self._counts.in_this_thread
            before, result = counts.dumped, proceed(call)
            if counts.dumped > before and threading.active_count() == 1:
                self._note(Pickled(counts.dumped - before))
            return result

        return note_size if method.pickles and method.role in ("send", "exchange") else proceed
