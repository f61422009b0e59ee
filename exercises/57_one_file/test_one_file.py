import os
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from pilab.checks import LAYOUTS, View, brief, seeded, strictly, values_of, within_the_rules

RANKS = 3
CAN_EMPTY_A_FILE = (open, os.open, os.truncate, os.remove, os.unlink)


def cells_of(rank, height, width):
    return 100 * rank + np.arange(height * width).reshape(height, width) + 0.1


def write(module, comm, heights, width, layout, old_bytes, pauses):
    rows = View(cells_of(comm.rank, heights[comm.rank % len(heights)], width), layout).array()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(comm.bcast(folder), "rows.bin")
        if old_bytes and comm.rank == 0:
            path.write_bytes(bytes(old_bytes))
        comm.Barrier()
        conduct = strictly(
            module, comm, lambda strict: written(module, strict, path, rows, pauses), len(heights)
        )
        comm.Barrier()
        if comm.rank == 0:
            conduct.value = path.read_bytes() if path.exists() else None, conduct.value
    return conduct


@contextmanager
def paused_before_emptying(path, pauses):
    """Let the other ranks run ahead. Yields what the file held after each pause."""
    held, before = [], sys.getprofile()

    def pause(frame, event, function):
        if event == "c_call" and function in CAN_EMPTY_A_FILE and len(held) < pauses:
            time.sleep(0.2)
            held.append(b"")
            with suppress(OSError):
                held[-1] = path.read_bytes()

    sys.setprofile(pause if pauses else before)
    try:
        yield held
    finally:
        sys.setprofile(before)


def written(module, comm, path, rows, pauses):
    time.sleep(0.01 * (comm.size - 1 - comm.rank))  # nothing says that rank 0 comes first
    with paused_before_emptying(path, pauses if comm.rank == 0 else 0) as held:
        module.write_rows(comm, str(path), rows)
    return is_open(path), held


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


def fits_offsets(data, blocks, offsets):
    """Whether only the blocks were written, and there. Of two that overlap, either may be last."""
    written = {}
    for block, offset in zip(blocks, offsets, strict=True):
        for place, byte in enumerate(block, offset):
            written.setdefault(place, set()).add(byte)
    is_long_enough = max(written, default=-1) < len(data)
    return is_long_enough and all(byte in written.get(at, {0}) for at, byte in enumerate(data))


def likely_cause(data, heights, width, old_bytes, held):
    shares = [cells_of(rank, height, width) for rank, height in enumerate(heights)]
    blocks = [share.tobytes() for share in shares]
    sizes, wanted = np.array([len(block) for block in blocks]), b"".join(blocks)
    starts = np.cumsum(sizes) - sizes
    if data.startswith(wanted):
        if len(data) == old_bytes:
            return "The end of the old file is still there. Opening a file does not empty it."
        return "The rows are right, but the file is too long. Its size is the bytes of all ranks."
    if old_bytes and data[:old_bytes] == bytes(old_bytes) and len(data) == old_bytes + len(wanted):
        return "The rows are added after the end of the old file."
    if data == b"".join(share.tobytes("F") for share in shares):
        return "The numbers went in the order of their memory, which in a.T is column by column."
    if data.startswith(b"\x93NUMPY"):
        return "np.save writes a header. The file must hold only the numbers."
    for rank, (block, start) in enumerate(zip(blocks, starts, strict=True)):
        if rank and block not in data and any(each.startswith(block, start) for each in held):
            return (
                f"Rank 0 was slow, and emptied the file after rank {rank} had written its rows. "
                "Empty it only once, and make all ranks wait for that, with comm.Barrier()."
            )
    mistakes = {
        "Every rank writes at the start of the file.": 0 * starts,
        "The offsets count numbers. They must count bytes, 8 for each number.": starts // 8,
        "The offsets count rows. They must count bytes.": starts // (8 * width),
        "The offsets count 8 bytes for a row, which has several numbers.": starts // width,
        "Each offset takes the ranks before to have as many rows as this one.": (
            np.arange(len(sizes)) * sizes
        ),
        "Each offset counts the rank's own rows. Count only the ranks before it.": starts + sizes,
    }
    # A small case may fit several mistakes, or differ from the right file in another way.
    fitting = [cause for cause, offsets in mistakes.items() if fits_offsets(data, blocks, offsets)]
    if len(fitting) == 1 and not fits_offsets(data, blocks, starts):
        return fitting[0]
    for rank, (block, start) in enumerate(zip(blocks, starts, strict=True)):
        if not data.startswith(block, start) and block:
            found = f"at byte {data.find(block)}" if block in data else "missing or overwritten"
            return f"The rows of rank {rank} belong at byte {start}, but are {found}."
    return ""


def judge(result, right, heights, width, layout, old_bytes):
    data, (left_open, held) = within_the_rules(result).value[0]
    wanted, _ = values_of(right)[0]
    expected = f"{len(wanted)} bytes: {brief(np.frombuffer(wanted))}"
    result.expect(data is not None, expected, got="no file")
    got = f"{len(data)} bytes: {brief(np.frombuffer(data, count=len(data) // 8))}"
    if data != wanted:
        result.fail(expected, likely_cause(data, heights, width, old_bytes, held), got)
    cause = "Until every rank has called file.Close(), MPI need not have written anything."
    result.expect(not left_open, "a closed file", cause, "a file that is still open")


def compare(learner, cases, judge=judge, pauses=0):
    def probe(module, comm, *case):
        return write(module, comm, *case, pauses)

    learner.compare(probe, cases, ranks=RANKS, called=called, judge=judge, seconds=2)


def test_equal_shares_land_in_rank_order(learner):
    compare(learner, [([1, 1, 1], 2, "plain", 0)], pauses=2)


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
