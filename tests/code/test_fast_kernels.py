"""The stream, both kernels and the cutting up of work, called directly."""

import importlib
import os
import platform
import re
import sys
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pilab.base.processes import run
from tests.support.commands import ROOT
from tests.support.stream import PAGE, VECTORS, hits_by_definition

with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "code")
    kernels, sharing, stream = map(
        importlib.import_module, ["fast_kernels", "fast_sharing", "fast_stream"]
    )

seeded = settings(derandomize=True, deadline=None, max_examples=25, database=None)
LAST_BLOCK = 10**15 // 65536


@pytest.fixture(scope="module", params=["numpy", "numba"])
def kernel(request):
    pytest.importorskip(request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "code")
        name, function = kernels.load_kernel(request.param)
    assert name == request.param
    return function


def test_the_first_block_starts_from_the_documented_words():
    words = [int(word, 16) for word in re.findall(r"0x[0-9a-f]{16}", PAGE)]
    assert stream.block_states(2017, range(1)).tolist() == [words]


@pytest.mark.parametrize(("seed", "samples", "hits"), [v for v in VECTORS if v[1] < 2**32])
def test_a_kernel_gives_the_documented_hits(kernel, seed, samples, hits):
    assert stream.hits_in(kernel, seed, samples, range(stream.block_count(samples))) == hits


@seeded
@given(
    st.integers(0, 2**64 - 1), st.integers(0, LAST_BLOCK), st.integers(0, 21), st.integers(0, 99)
)
def test_a_kernel_follows_the_definition_for_any_lanes_and_darts(kernel, seed, first, lanes, darts):
    blocks = range(first, first + lanes)
    expected = sum(hits_by_definition(seed, block, darts) for block in blocks)
    assert kernel(stream.block_states(seed, blocks), darts) == expected


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="it compiles for an Intel processor")
def test_numba_uses_whole_512_bit_vectors_on_intel(tmp_path):
    pytest.importorskip("numba")
    xeon = {"NUMBA_CPU_NAME": "icelake-server", "NUMBA_CPU_FEATURES": "+avx512f"}
    show = "from fast_numba import numba_kernel as k; print(k.inspect_asm(k.signatures[0]))"
    environment = {**os.environ, **xeon, "NUMBA_CACHE_DIR": str(tmp_path)}
    finished = run([sys.executable, "-c", show], cwd=ROOT / "code", env=environment, timeout=120)
    assert re.search(r"vpmulu?dq.*zmm", finished.stdout), finished.stderr


def test_a_short_block_at_the_end_of_the_longest_run_is_right(kernel):
    hits = stream.hits_in(kernel, 5, 10**15 - 1, range(LAST_BLOCK, LAST_BLOCK + 1))
    assert hits == hits_by_definition(5, LAST_BLOCK, (10**15 - 1) % 65536)
    assert type(hits) is int


def test_darts_beside_the_edge_are_judged_more_finely_than_floats_could(kernel):
    x, y = 2**31 - 1, 2**16  # x*x + y*y is 2**62 + 1
    for dart, hit in [(x << 33 | y, 0), (x << 33 | y - 1, 1), (x << 33 | 3 << 31 | y - 1, 1)]:
        assert kernel(np.array([[dart - 1, 0, 0]], np.uint64), 1) == hit


@seeded
@given(st.integers(1, 20_000), st.integers(1, 40), st.integers(1, 9))
def test_shares_and_batches_cover_every_block_once(blocks, ranks, threads):
    shares = [sharing.static_share(blocks, rank, ranks) for rank in range(ranks)]
    batches = list(sharing.in_batches(shares, threads))
    assert [block for batch in batches for block in batch] == list(range(blocks))
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert all(1 <= len(batch) <= sharing.BATCH for batch in batches)


@pytest.mark.parametrize("threads", [1, 3])
def test_memory_does_not_grow_with_the_number_of_batches(threads):
    def peak(batches):
        work = sharing.in_batches([range(batches * sharing.BATCH)], threads)
        tracemalloc.start()
        try:
            assert sharing.sum_on_threads(len, work, threads) == batches * sharing.BATCH
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3000) < peak(30) + 80_000


def test_threads_really_work_at_the_same_time():
    meeting = threading.Barrier(3, timeout=60)
    assert sharing.sum_on_threads(lambda _: meeting.wait(), [range(1)] * 3, 3) == 0 + 1 + 2


def test_an_error_on_a_thread_is_not_lost():
    with pytest.raises(ZeroDivisionError):
        sharing.sum_on_threads(lambda batch: 1 // len(batch), [range(1), range(0), range(1)], 2)
