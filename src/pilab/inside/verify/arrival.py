"""Forces the order in which messages arrive, from inside the ranks.

Every send waits until the other ranks have got as far as they can. Of the ranks that then wait
to send, the first in the chosen order goes. So it makes no difference how messages are received.
"""

import ctypes
import mmap
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from pilab.inside.machine import machine_identity, read_setting
from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler

Order = tuple[int, ...]

WORKING, READY, IN_MPI, FINISHED = range(4)
SETTLE_SECONDS = 0.002  # of a rank's own time, in which it reaches its next send or has to wait
LONGEST_WAIT_SECONDS = 0.5
MOST_HELD_SENDS = 40  # on each rank
STAGGER_SECONDS = 0.02  # for each rank that is ahead, where the ranks cannot watch each other


def _cpu_seconds(pid: int) -> float:
    clock = ctypes.c_int()
    with suppress(OSError):  # It may have ended.
        if not ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
            return time.clock_gettime(clock.value)
    return float("inf")


def _is_asleep(pid: int) -> bool:
    return read_setting(Path(f"/proc/{pid}/stat")).rpartition(") ")[2].startswith("S")


class SendsInTurn:
    """The listener that holds each send until it is this rank's turn. All ranks make it together.

    They share a board, which has a byte for each rank's state and then a count of sends. A rank
    that is ahead in the order but still computing is waited for, `patience` seconds in all.
    """

    def __init__(self, comm: Any, order: Order, folder: Path, patience: float = 0) -> None:
        with open(folder / "turns", "a+b") as file:
            file.truncate(comm.size + 1)
            self._board = mmap.mmap(file.fileno(), comm.size + 1)
        self._rank, self._ahead = comm.rank, order[: order.index(comm.rank)]
        self._held, self._patience = 0, patience
        self._board[comm.rank] = WORKING
        machines, pids = zip(*comm.allgather((machine_identity(), os.getpid())), strict=True)
        self._can_watch = sys.platform == "linux" and len(set(machines)) == 1
        self._others = {rank: pid for rank, pid in enumerate(pids) if rank != comm.rank}

    def finish(self) -> None:
        self._board[self._rank] = FINISHED

    def handler(self, method: Method, proceed: Handler) -> Handler:
        sends = method.role in ("send", "exchange") and not method.is_persistent

        def take_turns(call: Call) -> Any:
            if sends or method.starts_requests:
                self._wait_for_turn()
            self._board[self._rank] = IN_MPI
            try:
                return proceed(call)
            finally:
                if not method.polls:  # A rank that polls is most likely waiting.
                    self._board[self._rank] = WORKING

        return proceed if method.role == "local" else take_turns

    def _wait_for_turn(self) -> None:
        self._held += 1
        if self._held > MOST_HELD_SENDS:
            return
        if not self._can_watch:
            time.sleep(STAGGER_SECONDS * len(self._ahead))
            return
        board = self._board
        board[self._rank] = READY
        while True:
            sends = board[-1]
            self._wait_for_those_at_work()
            self._let_the_others_settle()
            while board[-1] == sends and self._any_ahead(READY):
                time.sleep(SETTLE_SECONDS / 4)
            if board[-1] == sends and not (self._patience > 0 and self._any_ahead(WORKING)):
                break
        board[self._rank] = WORKING
        board[-1] = (sends + 1) % 256

    def _any_ahead(self, state: int) -> bool:
        return any(self._board[rank] == state for rank in self._ahead)

    def _wait_for_those_at_work(self) -> None:
        while self._patience > 0 and self._any_ahead(WORKING):
            time.sleep(SETTLE_SECONDS)
            self._patience -= SETTLE_SECONDS

    def _let_the_others_settle(self) -> None:
        """Wait until each other rank has reached a send, has slept or has computed for a while.

        Time in the queue for a core does not count, so the order holds on a busy machine.
        """
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        enough = {rank: _cpu_seconds(pid) + SETTLE_SECONDS for rank, pid in self._others.items()}
        naps = dict.fromkeys(enough, 0)
        while enough and time.monotonic() < deadline:
            time.sleep(SETTLE_SECONDS / 4)
            for rank in list(enough):
                naps[rank] += _is_asleep(self._others[rank])
                has_computed = _cpu_seconds(self._others[rank]) >= enough[rank]
                if self._board[rank] in (READY, FINISHED) or has_computed or naps[rank] > 4:
                    del enough[rank]
