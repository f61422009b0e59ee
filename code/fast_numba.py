"""The Numba kernel of fast_numpi.py: many blocks side by side, in vector registers."""

import os
import platform
import shutil
from pathlib import Path
from pickle import UnpicklingError
from typing import cast

import numba
import numpy as np
from fast_stream import Kernel, Words
from numba.core.codegen import get_host_cpu_features
from numpy import uint64 as u64  # every constant needs it: uint64 mixed with int64 is a float

SIGNATURE = "int64(uint64[:, ::1], int64)"
STRIDE = 4  # darts that a lane throws before its state goes back to memory


def use_the_widest_vectors() -> None:
    """On Intel's processors, LLVM uses only half of each 512-bit vector unless it is told not to.

    Numba reads this setting once, so it must come before the first function is compiled.
    """
    chosen = numba.config.CPU_FEATURES
    features = get_host_cpu_features() if chosen is None else chosen
    if "+avx512f" in features:
        numba.config.CPU_FEATURES = f"{features},-prefer-256-bit"


use_the_widest_vectors()


def compiled(function: Kernel) -> Kernel:
    """Compile the function, or load it from a cache that belongs to this host alone.

    Numba writes each file whole, so ranks may race. But two kinds of processor racing in one
    folder can pick the same file name, and one would then load the other's machine code.
    """
    shared = os.environ.get("NUMBA_CACHE_DIR") or Path(__file__).with_name("__pycache__")
    numba.config.CACHE_DIR = folder = os.path.join(shared, f"numba-{platform.node()}")
    try:
        os.makedirs(folder, exist_ok=True)
        kernel = numba.njit(SIGNATURE, nogil=True, cache=os.access(folder, os.W_OK))(function)
    except (OSError, EOFError, UnpicklingError):  # a read-only or full disk, or a power cut
        shutil.rmtree(folder, ignore_errors=True)
        kernel = numba.njit(SIGNATURE, nogil=True)(function)
    return cast(Kernel, kernel)


@numba.njit(inline="always")
def throw(a: u64, b: u64, c: u64, counter: u64) -> tuple[u64, u64, u64, u64]:
    """Take one step of SFC64. Return its next state, and 1 if the dart missed."""
    t = a + b + counter
    x, y = t >> u64(33), t & u64(0x7FFFFFFF)
    rotated = (c << u64(24)) | (c >> u64(40))
    return b ^ (b >> u64(11)), c + (c << u64(3)), rotated + t, (x * x + y * y) >> u64(62)


@compiled
def numba_kernel(states: Words, darts: int) -> int:
    """Count the hits among the first `darts` darts of each block. Each block is a lane."""
    lanes = len(states)
    a, b, c = states[:, 0].copy(), states[:, 1].copy(), states[:, 2].copy()
    misses = u64(0)
    strided = darts - darts % STRIDE
    for done in range(0, strided, STRIDE):
        for lane in range(lanes):  # no lane needs another, so this loop vectorises
            p, q, r = a[lane], b[lane], c[lane]
            for step in range(1, STRIDE + 1):
                p, q, r, missed = throw(p, q, r, u64(done + step))
                misses += missed
            a[lane], b[lane], c[lane] = p, q, r
    for done in range(strided, darts):  # the end of a short block
        for lane in range(lanes):
            a[lane], b[lane], c[lane], missed = throw(a[lane], b[lane], c[lane], u64(done + 1))
            misses += missed
    return lanes * darts - int(np.int64(misses))
