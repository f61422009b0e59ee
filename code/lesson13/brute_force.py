"""An entry for contest.py: fast_numpi.py's best kernel, on every core."""

import os

from fast_kernels import load_kernel
from fast_numpi import count_my_hits
from fast_options import Options

NAME, KERNEL = load_kernel(None)


def estimate(samples: int, seed: int) -> float:
    options = Options(samples, seed, NAME, threads=os.cpu_count() or 1, schedule="static")
    return 4 * count_my_hits(None, options, KERNEL) / samples
