"""Guards for a run on several ranks: what one rank refuses, all refuse, with one message."""

import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mpi4py import MPI
from safe_mpi import on_rank_0

from heat.files import explain_file_errors, new_part
from heat.options import Options, parse, require_memory
from heat.plate import rows_of


@contextmanager
def together(comm: MPI.Intracomm) -> Iterator[None]:
    """If any rank calls sys.exit(message) in the block, all exit. Each waits for the others."""
    refusal = None
    try:
        yield
    except SystemExit as stop:
        refusal = stop.code
    if refusals := [each for each in comm.allgather(refusal) if each]:
        on_rank_0(comm, lambda: sys.exit(refusals[0]))


@contextmanager
def shared_part(comm: MPI.Intracomm, path: Path) -> Iterator[Path]:
    """Make an empty file, seen by every rank, in which to prepare `path`."""
    made = None
    with together(comm), explain_file_errors("write", path):
        if comm.rank == 0:
            made = new_part(path)
    part: Path = comm.bcast(made, root=0)
    try:
        with together(comm), explain_file_errors("write", path):
            if not part.exists():
                sys.exit(
                    f"{socket.gethostname()} does not see the same folder as rank 0, so it cannot "
                    f"write its strip of {path}. Choose a folder that all the nodes share."
                )
        yield part
    finally:
        if made:
            made.unlink(missing_ok=True)


def require_memory_on_every_node(comm: MPI.Intracomm, n: int) -> None:
    host, my_rows = socket.gethostname(), len(rows_of(comm.rank, comm.size, n)) + 2
    rows_here = sum(rows for where, rows in comm.allgather((host, my_rows)) if where == host)
    with together(comm):
        require_memory(n, my_rows, rows_here)


def read_options(comm: MPI.Intracomm) -> Options:
    """Read the MPI program's command line."""
    options = on_rank_0(comm, lambda: parse(with_checkpoint=True))
    require_memory_on_every_node(comm, options.n)
    for path in filter(None, [options.save, options.checkpoint]):
        with shared_part(comm, path):
            pass  # better to fail now than after the last step
    return options
