"""Start MPI so that a mistake ends the job with one message, never a hang or a wrong answer.

Import this before any package that one node may lack.
"""

from __future__ import annotations

import os
import signal
import sys
import time
import traceback
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn, TypeVar

if TYPE_CHECKING:
    from mpi4py.MPI import Intracomm

T = TypeVar("T")

# Where each launcher tells a process its rank, and the size of the job.
# Slurm is last, because an mpirun inside a Slurm job inherits Slurm's.
LAUNCHER_VARIABLES = [
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
    ("PMI_RANK", "PMI_SIZE"),
    ("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"),
]
MISMATCH = (
    "The launcher and mpi4py belong to different MPIs, so the ranks cannot find each other. "
    "Use the mpirun of the MPI that mpi4py loads ({library}); with srun, add "
    "--mpi=pmi2 for MPICH or --mpi=pmix for Open MPI. `pilab doctor` tells you more."
)


def start_mpi() -> Intracomm:
    """Start MPI and return MPI.COMM_WORLD. From here on, an error on any rank ends them all."""
    warnings.filterwarnings("ignore", "suspicious MPI execution")  # said better below
    try:
        import mpi4py

        mpi4py.rc(initialize=False, finalize=True)
        from mpi4py import MPI
    except (ImportError, RuntimeError):
        sys.exit("mpi4py is missing, or found no MPI library. Try: pip install mpi4py mpich")
    library = MPI.get_vendor()[0]
    if "OMPI_COMM_WORLD_SIZE" in os.environ and library == "MPICH":
        stop_unconnected(MISMATCH.format(library=library))
    if not MPI.Is_initialized():
        MPI.Init_thread()
    if MPI.COMM_WORLD.size == 1 and as_launched()[1] > 1:
        stop_unconnected(MISMATCH.format(library=library))
    sys.excepthook = lambda _type, error, _trace: abort(error, MPI.COMM_WORLD)
    return MPI.COMM_WORLD


def on_rank_0(comm: Intracomm, read: Callable[[], T]) -> T:
    """Call `read` on rank 0 and share the result. If it exits, every rank exits, quietly."""
    outcome: T | SystemExit | None = None
    if comm.rank == 0:
        try:
            outcome = read()
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code, file=sys.stderr, flush=True)
            outcome = SystemExit(1 if isinstance(stop.code, str) else stop.code)
    shared: T | SystemExit = comm.bcast(outcome, root=0)
    if isinstance(shared, SystemExit):
        raise shared
    return shared


def as_launched() -> tuple[int, int]:
    """Find this process's rank and the job's size, according to the launcher."""
    for rank, size in LAUNCHER_VARIABLES:
        if size in os.environ:
            return int(os.environ.get(rank, 0)), int(os.environ[size])
    return 0, 1


def stop_unconnected(message: str) -> NoReturn:
    """End ranks that cannot find each other. Only the first fails, so that its message shows."""
    sys.exit(message if as_launched()[0] == 0 else 0)


def abort(error: BaseException, comm: Intracomm | None = None) -> None:
    """End every rank. Left alone, the others would wait for this one for ever."""
    rank, size = (comm.rank, comm.size) if comm else as_launched()
    if not isinstance(error, KeyboardInterrupt):
        details = "".join(traceback.format_exception(error))
        print(f"{details}Rank {rank} failed, so the job ends.", file=sys.stderr, flush=True)
    if size > 1:
        time.sleep(0.2)  # lets the launcher pass that message on first
        if comm:
            comm.Abort(1)
        signal.raise_signal(signal.SIGTERM)  # before MPI starts, MPICH heeds only a signal


if as_launched()[1] > 1:
    sys.excepthook = lambda _type, error, _trace: abort(error)
