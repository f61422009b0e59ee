"""One BLAS and OpenMP thread for each rank, unless the user chose otherwise.

Left alone, NumPy starts a thread for every core in every rank, and the ranks fight over the cores.
"""

import os
from collections.abc import Mapping
from dataclasses import dataclass

OPEN_MP = "OMP_NUM_THREADS"
VARIABLES = (
    OPEN_MP,
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "BLIS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


@dataclass(frozen=True)
class ThreadLimit:
    """What to add to the ranks' environment, and a sentence for the report that says so."""

    settings: dict[str, str]
    note: str


def one_thread_each(environment: Mapping[str, str] = os.environ) -> ThreadLimit:
    """The settings to add to the ranks' environment. What the user has set is left alone."""
    set_by_user = {name: environment[name] for name in VARIABLES if environment.get(name)}
    # Every BLAS falls back on OpenMP's number, so a setting of ours would overrule the user's.
    settings = (
        {}
        if OPEN_MP in set_by_user
        else {name: "1" for name in VARIABLES if name not in set_by_user}
    )
    if not set_by_user:
        note = f"Each rank had one BLAS and OpenMP thread. Set {OPEN_MP} for more."
        return ThreadLimit(settings, note)
    yours = ", ".join(f"{name}={value}" for name, value in set_by_user.items())
    rest = ", and otherwise one" if settings else ""
    return ThreadLimit(settings, f"BLAS and OpenMP threads in each rank: your {yours}{rest}.")
