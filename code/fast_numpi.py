"""Estimate pi as fast as we know how, alone or under mpirun, with the same answer everywhere.

fast_stream.py says which darts are thrown, fast_kernels.py and fast_numba.py throw them, and
fast_sharing.py decides who throws which.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from safe_mpi import on_rank_0, start_mpi

# isort: split
from fast_kernels import load_kernel
from fast_options import Options, read_options
from fast_sharing import dynamic_share, in_batches, static_share, sum_on_threads
from fast_stream import Kernel, block_count, hits_in
from pi_helpers import explain_ctrl_c, report

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

NO_NUMBA = (
    "Numba is missing, or will not load. Use --kernel numpy, "
    "or: pip install --only-binary :all: numba"
)


def start() -> tuple[Intracomm | None, Options]:
    """Join the other ranks if a launcher started this process. Alone, it needs no MPI."""
    if not any(name.startswith(("OMPI_COMM_WORLD", "PMI", "SLURM_STEP")) for name in os.environ):
        return None, read_options()
    comm = start_mpi()
    return comm, on_rank_0(comm, read_options)


def with_progress(batches: Iterable[range], end: int, whole: str) -> Iterator[range]:
    """Pass the batches on, and tell standard error how far they have got."""
    on_screen = sys.stderr.isatty()
    started, due = time.perf_counter(), 2.0
    for batch in batches:
        if batch.start and (seconds := time.perf_counter() - started) >= due:
            left = seconds * (end - batch.start) / batch.start
            line = f"{batch.start / end:.1%} of {whole} done, about {left:.0f} s to go"
            print(line, end="\033[K\r" if on_screen else "\n", file=sys.stderr, flush=True)
            due = seconds + (0.5 if on_screen else min(seconds, 60))  # a log needs few lines
        yield batch
    if on_screen and due > 2:
        print(end="\033[K", file=sys.stderr, flush=True)


def count_my_hits(comm: Intracomm | None, options: Options, kernel: Kernel) -> int:
    """Count the hits in the blocks that fall to this rank."""
    rank, ranks = (comm.rank, comm.size) if comm else (0, 1)
    blocks = block_count(options.samples)
    if comm and options.schedule == "dynamic":
        batches = in_batches(dynamic_share(comm, blocks, options.threads), options.threads)
        end, whole = blocks, "the run"
    else:
        share = static_share(blocks, rank, ranks)
        batches = in_batches([share], options.threads)
        end, whole = share.stop, "rank 0's share" if ranks > 1 else "the run"
    if rank == 0:
        batches = with_progress(batches, end, whole)
    count = partial(hits_in, kernel, options.seed, options.samples)
    return sum_on_threads(count, batches, options.threads)


def main() -> None:
    comm, options = start()
    name, kernel = load_kernel(options.kernel)
    names = comm.allgather(name) if comm else [name]  # also waits until all have compiled
    if options.kernel == "numba" and "numpy" in names:
        where = f"On rank {names.index('numpy')}: " if comm else ""
        sys.exit(1 if comm and comm.rank else where + NO_NUMBA)
    started = time.perf_counter()
    my_hits = count_my_hits(comm, options, kernel)
    hits = comm.reduce(my_hits, root=0) if comm else my_hits
    seconds = time.perf_counter() - started
    if hits is not None:  # only the root is given the total
        print(report("fast", hits, options.samples, seconds))
        print(
            f"[fast version] {options.samples / seconds / 1e6:.1f} million samples per second "
            f"({'+'.join(sorted(set(names)))}, {options.schedule}, "
            f"ranks: {len(names)}, threads: {options.threads})"
        )


if __name__ == "__main__":
    with explain_ctrl_c():
        main()
