"""Run fast_numpi.py, with the same arguments, as if rank 1 had a quarter of the speed."""

import sys
import time
from pathlib import Path

from mpi4py import MPI

sys.path.insert(0, str(Path(__file__).parents[1]))  # the folder code/
import fast_stream


def slow_hits_in(kernel: fast_stream.Kernel, seed: int, samples: int, blocks: range) -> int:
    """The real work, then a rest three times as long."""
    started = time.perf_counter()
    hits = real_hits_in(kernel, seed, samples, blocks)
    time.sleep(3 * (time.perf_counter() - started))
    return hits


if __name__ == "__main__":
    real_hits_in = fast_stream.hits_in
    if MPI.COMM_WORLD.rank == 1:
        fast_stream.hits_in = slow_hits_in
    import fast_numpi  # only now, so that it finds the slow function

    fast_numpi.main()
