"""The documented hits on ARM, under qemu. `.ci/fetch-arm` provides the two Pythons."""

import json

import pytest

from pilab.base.processes import run
from tests.support.commands import ROOT, require
from tests.support.stream import HITS, VECTORS, hits_by_definition, hits_printed

pytestmark = pytest.mark.rare

SHORT_VECTORS = [vector for vector in VECTORS if vector[1] < 2**32]
FAR_BLOCK = 10**15 // 65536

EVERY_VECTOR = f"""
import json, platform, sys
from fast_kernels import load_kernel
from fast_numpi import Options, count_my_hits
from fast_stream import hits_in

name, kernel = load_kernel(sys.argv[1])
hits = [
    count_my_hits(None, Options(samples, seed, name, 1, "static"), kernel)
    for seed, samples, _ in {SHORT_VECTORS}
]
far = hits_in(kernel, 2017, 10**15, range({FAR_BLOCK}, {FAR_BLOCK + 1}))
print(json.dumps([platform.machine(), name, hits, far]))
"""

# Emulating this many darts would take many minutes. So the real kernel throws one block, and its
# result, in whatever type of integer it came, stands for every block.
LONG_RUN = """
import fast_numpi
from fast_kernels import numpy_kernel
from fast_stream import block_states

one_block = numpy_kernel(block_states(2017, range(1)), 65536)
kernel = lambda states, darts: one_block * len(states)
fast_numpi.load_kernel = lambda _: ("numpy", kernel)
fast_numpi.main()
"""

C_KERNEL = f"""
import ctypes, sys
from fast_stream import block_count, hits_in

compiled = ctypes.CDLL(sys.argv[1]).simd_kernel
compiled.argtypes = [ctypes.c_void_p, ctypes.c_int64, ctypes.c_int64]
compiled.restype = ctypes.c_int64
kernel = lambda states, darts: compiled(states.ctypes.data, len(states), darts)
print([hits_in(kernel, seed, n, range(block_count(n))) for seed, n, _ in {SHORT_VECTORS}])
"""


def on_arm(architecture, *arguments, timeout=800):
    require("qemu-aarch64-static", "qemu-arm-static")
    if not (ROOT / ".cache" / "arm" / "edition").exists():
        pytest.skip("run .ci/fetch-arm first")
    python = ROOT / ".cache" / "arm" / architecture / "python"
    return run([python, *map(str, arguments)], cwd=ROOT / "code", timeout=timeout)


@pytest.mark.parametrize(
    ("architecture", "machine", "kernel"),
    [("arm64", "aarch64", "numpy"), ("arm64", "aarch64", "numba"), ("armhf", "armv7l", "numpy")],
)
def test_arm_gives_the_documented_hits(architecture, machine, kernel):
    finished = on_arm(architecture, "-c", EVERY_VECTOR, kernel)
    assert finished.ok, finished.stderr
    assert json.loads(finished.stdout) == [
        machine,
        kernel,
        [hits for _, _, hits in SHORT_VECTORS],
        hits_by_definition(2017, FAR_BLOCK, 10**15 % 65536),
    ]


def test_the_neon_kernel_of_the_benchmark_gives_the_documented_hits(tmp_path):
    require(compiler := "aarch64-linux-gnu-gcc")
    source, library = ROOT / "benchmarks/pi_simd.c", tmp_path / "neon.so"
    built = run([compiler, "-O3", "-shared", "-fPIC", source, "-o", library], timeout=300)
    assert built.ok, built.stderr
    finished = on_arm("arm64", "-c", C_KERNEL, library)
    assert finished.ok, finished.stderr
    assert json.loads(finished.stdout) == [hits for _, _, hits in SHORT_VECTORS]


def test_the_program_runs_on_32_bit_arm_without_numba_or_mpi():
    finished = on_arm("armhf", "fast_numpi.py", "1e6", "--threads", 2)
    assert hits_printed(finished) == HITS[2017, 10**6]


@pytest.mark.parametrize("threads", [1, 2])
def test_totals_do_not_wrap_on_32_bit_arm(threads):
    finished = on_arm("armhf", "-c", LONG_RUN, 65536 * 200_000, "--threads", threads)
    assert hits_printed(finished) == 200_000 * HITS[2017, 65536] > 2**33
