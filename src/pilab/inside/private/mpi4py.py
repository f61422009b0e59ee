"""What pilab needs of mpi4py beyond its documented interface."""

from __future__ import annotations

import functools
import pickle
import threading
from types import ModuleType
from typing import Any

from pilab.inside.private.cpython import replace_member


def abort_at_exit(status: int) -> None:
    """Have mpi4py end the whole job as this process exits, as `python -m mpi4py` does."""
    from mpi4py.run import set_abort_status

    set_abort_status(status)


class PickledBytes:
    """How many bytes mpi4py has pickled and unpickled."""

    dumped = 0
    loaded = 0


class PickleCounts(threading.local):
    """Holds the counts of each thread apart."""

    def __init__(self) -> None:
        self.in_this_thread = PickledBytes()


def count_pickled_bytes(mpi: ModuleType) -> PickleCounts:
    """Begin to count, and go on if the program chooses a pickler with `MPI.pickle.__init__`."""
    counts, configure, usual_protocol = PickleCounts(), mpi.Pickle.__init__, mpi.pickle.PROTOCOL

    @functools.wraps(configure)
    def configure_to_count(
        pickler: Any,
        dumps: Any = None,
        loads: Any = None,
        protocol: int | None = None,
        threshold: int | None = None,
    ) -> None:
        if pickler is not mpi.pickle:
            configure(pickler, dumps, loads, protocol, threshold)
            return
        if dumps is None and protocol is None:
            protocol = usual_protocol
        dump, load = dumps or pickle.dumps, loads or pickle.loads

        def counted_dump(*args: Any, **kwargs: Any) -> Any:
            data = dump(*args, **kwargs)
            counts.in_this_thread.dumped += len(data)
            return data

        def counted_load(data: Any, **kwargs: Any) -> Any:
            counts.in_this_thread.loaded += len(data)
            return load(data, **kwargs)

        configure(pickler, counted_dump, counted_load, protocol, threshold)

    replace_member(mpi.Pickle, "__init__", configure_to_count)
    configure_to_count(mpi.pickle, threshold=mpi.pickle.THRESHOLD)
    return counts
