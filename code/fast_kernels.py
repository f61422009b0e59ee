"""The NumPy kernel of fast_numpi.py, and the choice between it and the Numba one."""

import numpy as np
from fast_stream import Kernel, Words

PIECE = 16_384  # darts at a time: small enough to stay in the processor's cache
X_SHIFT, Y_MASK, EDGE = np.uint64(33), np.uint64(2**31 - 1), np.uint64(2**62)


def numpy_kernel(states: Words, darts: int) -> int:
    """Count the hits among the first `darts` darts of each block."""
    generator = np.random.SFC64(0)
    settings = generator.state
    words = settings["state"]["state"] = np.ones(4, np.uint64)  # the last is the counter
    spare = np.empty(PIECE, np.uint64)
    hits = 0
    for state in states:
        words[:3] = state
        generator.state = settings
        for done in range(0, darts, PIECE):
            y = generator.random_raw(min(PIECE, darts - done))
            x = np.right_shift(y, X_SHIFT, out=spare[: len(y)])
            y &= Y_MASK
            np.square(x, out=x)  # in place throughout: no new arrays to fill the cache
            x += np.square(y, out=y)
            hits += int(np.count_nonzero(x < EDGE))
    return hits


def load_kernel(wanted: str | None) -> tuple[str, Kernel]:
    """Load the wanted kernel if it works here, or else NumPy's. Its name comes first."""
    if wanted != "numpy":
        try:
            from fast_numba import numba_kernel
        except (ImportError, OSError):  # not installed, or its compiler would not load
            pass
        else:
            return "numba", numba_kernel
    return "numpy", numpy_kernel
