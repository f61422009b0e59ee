"""What a process knows of the launcher that started it."""

import os
from types import ModuleType

# Slurm is last, because an mpirun inside a Slurm job inherits Slurm's.
RANK_VARIABLES = ["OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "SLURM_PROCID"]


def launched_rank() -> int:
    """Return this process's rank, even before MPI has started."""
    return next((int(os.environ[name]) for name in RANK_VARIABLES if name in os.environ), 0)


def wrong_launcher(mpi: ModuleType, ranks: int) -> str:
    """Say what is wrong if MPI, now that it has started, has not found all the ranks."""
    if (size := mpi.COMM_WORLD.size) == ranks:
        return ""
    return (
        f"It is one of {size} in COMM_WORLD, not of {ranks}: this is the wrong mpirun for "
        f"{mpi.get_vendor()[0]}, which mpi4py uses. Put that MPI's mpirun first on your PATH. "
        "`pilab doctor` tells you more."
    )
