"""The programs that `pi_programs` times. An arm does one run, and says how fast it went."""

import ctypes
import importlib
import platform
import random
import re
import resource
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pilab.base.errors import PilabError
from pilab.base.processes import run
from pilab.base.text import last_lines
from pilab.course.material import material_root
from pilab.mpi.hosts import Host
from pilab.mpi.launch import launch_command, launch_environment

CODE = material_root() / "code"
sys.path.insert(0, str(CODE))
serial_numpi, chunked_numpi, fast_numpi, fast_kernels = map(
    importlib.import_module, ["serial_numpi", "chunked_numpi", "fast_numpi", "fast_kernels"]
)

SEED = 2017
SERIAL, CHUNKED = "serial_numpi.py", "chunked_numpi.py"
PLAIN_NUMBA, CPP = "A plain Numba loop", "C++ with mt19937_64"
NUMPY, NUMBA, C = "fast_numpi.py, NumPy kernel", "fast_numpi.py, Numba kernel", "C with intrinsics"
ONE, TWO_THREADS, TWO_RANKS = "One core, whole program", "Two threads", "Two ranks"
TWO_RANKS_DYNAMIC = "Two ranks, dynamic"
TWO_COPIES = "Two separate runs at once"


class Unavailable(Exception):
    """This machine cannot run an arm. The message says why."""


@dataclass(frozen=True)
class Timing:
    hits: int
    nanoseconds: float  # per sample
    system_share: float = 0  # of the time, spent in the operating system


Arm = Callable[[int], Timing]


def in_this_process(count_hits: Callable[[int], int]) -> Arm:
    def arm(samples: int) -> Timing:
        system = resource.getrusage(resource.RUSAGE_SELF).ru_stime
        started = time.perf_counter()
        hits = count_hits(samples)
        seconds = time.perf_counter() - started
        system = resource.getrusage(resource.RUSAGE_SELF).ru_stime - system
        return Timing(hits, seconds / samples * 1e9, system / seconds)

    return arm


def fast_program(*options: str, ranks: int = 0, hosts: Sequence[Host] = ()) -> Arm:
    """fast_numpi.py in processes of its own, by its own clock, which leaves out start-up."""

    def arm(samples: int) -> Timing:
        command = [sys.executable, str(CODE / "fast_numpi.py"), str(samples), *options]
        command = launch_command(command, ranks, hosts) if ranks else command
        finished = run(command, timeout=900, env=launch_environment())
        found = re.search(r"(\d+) hits, .* ([\d.]+) s$", finished.stdout, re.MULTILINE)
        if not (finished.ok and found):
            raise PilabError(f"{' '.join(command)} failed:\n{last_lines(finished.stderr)}")
        return Timing(int(found[1]), float(found[2]) / samples * 1e9)

    return arm


def two_copies(samples: int) -> Timing:
    """Two runs at once that share nothing: what two cores of this machine can give."""
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fast_program(), [samples // 2] * 2)
    return Timing(first.hits + second.hits, max(first.nanoseconds, second.nanoseconds) / 2)


def samples_for(arm: Arm, seconds: float, trial: int) -> int:
    """How many samples keep this arm busy for that long, judging by a trial run."""
    return round(seconds * 1e9 / arm(trial).nanoseconds)


def interleaved(arms: dict[str, tuple[Arm, int]], rounds: int) -> dict[str, list[Timing]]:
    """Every arm runs once a round, in an order that is reversed each time."""
    timings: dict[str, list[Timing]] = {name: [] for name in arms}
    for number in range(rounds):
        if sys.stderr.isatty():
            print(f"round {number + 1} of {rounds}", end="\033[K\r", file=sys.stderr)
        for name in reversed(arms) if number % 2 else arms:
            arm, samples = arms[name]
            timings[name].append(arm(samples))
    return timings


def require_same_hits(timings: Iterable[Timing], what: str) -> None:
    if len(hits := {timing.hits for timing in timings}) != 1:
        raise PilabError(f"{what} gave different hits, so no time counts: {sorted(hits)}")


def serial_hits(samples: int) -> int:
    np.random.seed(SEED)
    return int(serial_numpi.inside_circle(samples))


def chunked_hits(samples: int) -> int:
    blocks = chunked_numpi.all_blocks(samples)
    return sum(chunked_numpi.block_hits(SEED, block, samples) for block in blocks)


def with_kernel(kernel: Callable[..., int]) -> Arm:
    """All that fast_numpi.py times, the seeding and batching included."""
    return in_this_process(
        lambda samples: fast_numpi.count_my_hits(
            None, fast_numpi.Options(samples, SEED, None, 1, "static"), kernel
        )
    )


def numba_kernel() -> Arm:
    name, kernel = fast_kernels.load_kernel("numba")
    if name != "numba":
        raise Unavailable("Numba is not installed")
    return with_kernel(kernel)


def plain_numba() -> Arm:
    numba_kernel()  # It chooses the width of vectors, which Numba fixes at its first compilation.
    import numba

    def count_hits(samples: int) -> int:
        random.seed(SEED)
        hits = 0
        for _ in range(samples):
            x, y = random.random(), random.random()
            hits += x * x + y * y <= 1
        return hits

    return in_this_process(numba.njit("int64(int64)")(count_hits))


def library(compiler: str, source: str, folder: Path) -> ctypes.CDLL:
    if not shutil.which(compiler):
        raise Unavailable(f"there is no compiler called {compiler}")
    native = "-march=native" if platform.machine() == "x86_64" else "-mcpu=native"
    path, built = Path(__file__).with_name(source), folder / f"{source}.so"
    finished = run([compiler, "-O3", native, "-shared", "-fPIC", path, "-o", built], timeout=300)
    if not finished.ok:
        errors = re.findall(r"error: (.*)", finished.stderr) or [last_lines(finished.stderr)]
        raise Unavailable(f"{compiler} could not build {source}: {errors[0]}")
    return ctypes.CDLL(str(built))


def c_kernel(folder: Path) -> Arm:
    kernel = library("cc", "pi_simd.c", folder).simd_kernel
    kernel.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64]
    kernel.restype = ctypes.c_int64
    return with_kernel(lambda states, darts: kernel(states.ctypes.data, len(states), darts))


def cpp_loop(folder: Path) -> Arm:
    count_hits = library("c++", "pi_mt19937.cpp", folder).mt19937_hits
    count_hits.argtypes, count_hits.restype = [ctypes.c_int64], ctypes.c_int64
    return in_this_process(count_hits)


def one_core_arms(folder: Path) -> tuple[dict[str, Arm], dict[str, str]]:
    """The arms that run here, and why each of the others does not."""
    makers: dict[str, Callable[[], Arm]] = {
        SERIAL: lambda: in_this_process(serial_hits),
        CPP: lambda: cpp_loop(folder),
        PLAIN_NUMBA: plain_numba,
        CHUNKED: lambda: in_this_process(chunked_hits),
        NUMPY: lambda: with_kernel(fast_kernels.numpy_kernel),
        NUMBA: numba_kernel,
        C: lambda: c_kernel(folder),
    }
    arms, missing = {}, {}
    for name, make in makers.items():
        try:
            arms[name] = make()
        except Unavailable as why:
            missing[name] = str(why)
    return arms, missing
