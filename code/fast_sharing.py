"""How fast_numpi.py shares blocks among ranks, and a rank's blocks among its threads.

Work is a `range` of block numbers. Nothing here lists all the work, so memory stays flat.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

BATCH = 256  # the most blocks in one call of a kernel
SMALLEST, LARGEST = 16, 16 * BATCH  # blocks for each thread in a range that rank 0 hands out


def static_share(blocks: int, rank: int, ranks: int) -> range:
    """Give this rank an equal share, fixed in advance. That needs no messages."""
    return range(blocks * rank // ranks, blocks * (rank + 1) // ranks)


def dynamic_share(comm: Intracomm, blocks: int, threads: int) -> Iterator[range]:
    """Yield this rank's ranges, taking them as it becomes ready for them."""
    return hand_out(comm, blocks, threads) if comm.rank == 0 else ask_for_work(comm)


def ask_for_work(comm: Intracomm) -> Iterator[range]:
    """Ask one range ahead, so that the answer travels during the work: two are in flight."""
    comm.send(comm.rank, dest=0)
    while work := comm.recv(source=0):
        comm.send(comm.rank, dest=0)
        yield work


def hand_out(comm: Intracomm, blocks: int, threads: int) -> Iterator[range]:
    """Answer every request, do a little work, and look again. An empty range means stop."""
    taken, asking = 0, comm.size - 1
    while taken < blocks or asking:
        # Ranges shrink towards the end, so that a slow rank is not left holding a long one.
        size = min(max((blocks - taken) // (8 * comm.size), SMALLEST * threads), LARGEST * threads)
        # Look twice: the first look may only fetch a request from the network.
        if taken == blocks or comm.iprobe() or comm.iprobe():
            work = range(taken, min(taken + size, blocks))
            comm.send(work, dest=comm.recv())
            asking -= not work
        else:
            # Much less than the others get, because nobody is answered meanwhile.
            own = min(max(size // 8, SMALLEST), BATCH) * threads
            yield (work := range(taken, min(taken + own, blocks)))
        taken = work.stop


def in_batches(ranges: Iterable[range], threads: int) -> Iterator[range]:
    """Cut the ranges into batches, small enough for every thread to get one."""
    for work in ranges:
        size = min((work.stop - work.start) // threads + 1, BATCH)
        for start in range(work.start, work.stop, size):
            yield range(start, min(start + size, work.stop))


def sum_on_threads(count: Callable[[range], int], batches: Iterable[range], threads: int) -> int:
    """Add up count(batch). Each thread, this one included, takes the next batch when free."""
    remaining, turn, over = iter(batches), Lock(), Event()

    def take() -> range | None:
        with turn:  # so only one thread at a time is ever inside MPI
            return None if over.is_set() else next(remaining, None)

    def work() -> int:
        try:
            return sum(map(count, iter(take, None)))
        finally:
            over.set()  # after an error or Ctrl-C, the others stop too

    with ThreadPoolExecutor(threads) as pool:
        try:
            others = [pool.submit(work) for _ in range(threads - 1)]
            return work() + sum(other.result() for other in others)
        finally:
            over.set()
