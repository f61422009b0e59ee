import os
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from pilab.checks import LAYOUTS, View, brief, seeded, strictly, values_of, within_the_rules

RANKS = 3


def write(module, comm, heights, width, layout, old_bytes):
    shape = (heights[comm.rank % len(heights)], width)
    cells = 100 * comm.rank + np.arange(shape[0] * width).reshape(shape) + 0.1
    rows = View(cells, layout).array()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(comm.bcast(folder), "rows.bin")
        if old_bytes and comm.rank == 0:
            path.write_bytes(bytes(old_bytes))
        comm.Barrier()
        conduct = strictly(
            module, comm, lambda strict: written(module, strict, path, rows), len(heights)
        )
        comm.Barrier()
        if comm.rank == 0:
            conduct.value = path.read_bytes() if path.exists() else None, conduct.value
    return conduct


def written(module, comm, path, rows):
    time.sleep(0.01 * (comm.size - 1 - comm.rank))  # nothing says that rank 0 comes first
    module.write_rows(comm, str(path), rows)
    return is_open(path)


def is_open(path):
    for number in os.listdir("/dev/fd"):
        with suppress(OSError):
            if os.path.samestat(os.fstat(int(number)), path.stat()):
                return True
    return False


def called(heights, width, layout, old_bytes):
    return (
        f"write_rows(comm, path, rows), with {heights} rows of {width} by rank, counting up from "
        "100 * rank + 0.1"
        + ("" if layout == "plain" else f", in a view ({layout})")
        + (f", over an old file of {old_bytes} bytes" if old_bytes else "")
        + f", with comm.size {len(heights)}, in a job"
    )


def judge(result, right, heights, width, layout, old_bytes):
    (data, left_open), (wanted, _) = within_the_rules(result).value[0], values_of(right)[0]
    expected = f"{len(wanted)} bytes: {brief(np.frombuffer(wanted))}"
    result.expect(data is not None, expected, got="no file")
    cause = ""
    if len(data) == old_bytes and data.startswith(wanted):
        cause = "The end of the old file is still there. Opening a file does not empty it."
    got = f"{len(data)} bytes: {brief(np.frombuffer(data, count=len(data) // 8))}"
    result.expect(data == wanted, expected, cause, got)
    cause = "Until every rank has called file.Close(), MPI need not have written anything."
    result.expect(not left_open, "a closed file", cause, "a file that is still open")


def compare(learner, cases, judge=judge):
    learner.compare(write, cases, ranks=RANKS, called=called, judge=judge, seconds=2)


def test_equal_shares_land_in_rank_order(learner):
    compare(learner, [([1, 1, 1], 2, "plain", 0)])


def test_a_longer_file_is_replaced_whole(learner):
    compare(learner, [([1, 1], 2, "plain", 80)])


def some_rows(random, size):
    heights = [random.randint(1, 3), *random.choices([0, 1, 2], k=size % RANKS)]
    random.shuffle(heights)
    return heights, random.randint(2, 3), random.choice(LAYOUTS), random.choice([0, 8, 200])


def test_uneven_shares_and_views(learner):
    idle = [
        ([2, 0, 1], 2, "without its border", 0),
        ([0, 1], 2, "plain", 80),
        ([1, 0], 2, "plain", 80),
        ([0, 0], 2, "plain", 80),
    ]
    views = [([2, 3], 2, layout, 0) for layout in ("transposed", "strided")]
    compare(learner, [*idle, *views, *seeded(some_rows, 4, largest=5)])


def test_no_rank_is_sent_the_rows(learner):
    def unsent(result, right, *case):
        judge(result, right, *case)
        moved = max(sum(call.size for call in conduct.calls) for conduct in result.value)
        cause = "The rows travel in messages. Let each rank write its own, at its own offset."
        result.expect(moved < 4000, "only sizes in messages", cause, f"{moved} bytes in messages")

    compare(learner, [([20, 20, 20], 100, "plain", 0)], unsent)
